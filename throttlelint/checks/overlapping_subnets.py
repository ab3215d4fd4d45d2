"""Subnets of different locations overlap.

A rule sees only addresses, so it cannot tell the two places apart.

Example:

    subnets:
      - {name: hq, network: 192.168.0.0/16, location: london}
      - {name: shop, network: 192.168.1.0/24, location: leeds}
"""

from collections import defaultdict
from collections.abc import Iterator

from ..engine.index import bits
from .audit import Audit
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning"
NEEDS = ("subnets",)


def check(audit: Audit) -> Iterator[Finding]:
    subnets = audit.site.subnets
    at_location: dict[str, int] = defaultdict(int)
    for place, subnet in enumerate(subnets):
        at_location[(subnet.location or "").casefold()] |= 1 << place
    unnamed = sum(mask for location, mask in at_location.items() if location)
    # The largest go first, so that one subnet around many others is one finding.
    for place in sorted(bits(unnamed), key=lambda place: -subnets[place].network.size):
        subnet = subnets[place]
        if not unnamed >> place & 1:
            continue
        clashing = audit.topology.subnets.meeting(subnet.network) & unnamed
        clashing &= ~at_location[(subnet.location or "").casefold()]
        if clashing:
            unnamed ^= clashing
            others = [subnets[n] for n in bits(clashing, MOST_RELATED)]
            yield Finding(
                "warning",
                subnet,
                f'Subnet "{subnet.name}" in {subnet.location} overlaps '
                f"{some(others, clashing.bit_count())} "
                f"elsewhere, as in {subnet.network & others[0].network} in {others[0].location}.",
                "Correct the networks or their locations.",
                others,
            )
