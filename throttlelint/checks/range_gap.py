"""Rules that are plainly meant to cover the Internet leave routable addresses out.

They are so meant where those with one source cover more than half of the routable addresses.
Addresses that IANA marks as not globally reachable, your own subnets, and what another rule
throttles for that source are not missed. It is only information where single addresses are
missing, as with ranges that start at `.1`.

Example:

    rules:
      - {name: low, source: 10.1.0.0/24, target: 11.0.0.0-172.15.255.255, limit: 100 Mbps}
      - {name: high, source: 10.1.0.0/24, target: 192.169.0.0-223.255.255.255, limit: 100 Mbps}
"""

from collections import defaultdict
from collections.abc import Iterator

from ..engine.presets import ROUTABLE
from ..model.addresses import AddressSet
from ..model.notation import V6_START
from ..model.words import counted
from .audit import Audit, Outward
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning or info"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    sets: dict[AddressSet, list[Outward]] = defaultdict(list)
    for one in audit.outward:
        sets[one.source].append(one)
    own = AddressSet.union(subnet.network for subnet in audit.site.subnets)
    for source, members in sets.items():
        routable = ROUTABLE.by_family()[source.first >= V6_START]
        if 2 * sum(one.target.size for one in members) <= routable.size:
            continue
        missing = routable - AddressSet.union(one.target for one in members)
        if 2 * missing.size >= routable.size:
            continue
        gap = audit.coverage.unpaired(source, missing - own, audit.matcher.throttling)
        if gap is None:
            continue
        rules = [one.rule for one in members]
        slight = gap.targets.size == gap.targets.span_count
        at = rules[0].phases()[0].window.first
        yield Finding(
            "info" if slight else "warning",
            rules[0],
            f"The public ranges of {some(rules)} leave out "
            f"{counted(gap.targets.size, 'routable address', 'routable addresses')}: "
            f"{gap.targets}.",
            "Start each range at .0 and end it at .255."
            if slight
            else "Close the gaps: `throttlelint generate` lists the ranges.",
            rules[1 : MOST_RELATED + 1],
            audit.gap_witness(gap._replace(moment=at), audit.matcher.throttling),
        )
