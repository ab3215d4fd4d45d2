"""The Internet rule's encryption is off, and no other rule encrypts that traffic.

With an inventory, only traffic from its addresses counts. Cloud Connect and object storage
encrypt by themselves, so what is exposed is a replica or a copy to a public address; such jobs
are named.

Example:

    rules:
      - {name: Internet, source: any, target: internet, encrypt: false}
"""

from collections.abc import Iterator

from ..engine.presets import ROUTABLE
from ..model.addresses import ALL_V4, PRIVATE, PUBLIC, AddressSet
from .audit import Audit, flow
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    site, matcher = audit.site, audit.matcher
    rule = next((rule for rule in site.rules if rule.is_internet_rule and not rule.encrypt), None)
    if rule is None:
        return
    exposed = {
        job: route
        for job, route in audit.known_routes()
        if not job.tenant
        and route.addresses
        and any(address in PUBLIC for address in route.addresses)
        and not route.source.same_machine(route.target)
        and not matcher.match(route.source, route.target) & matcher.encrypting
    }
    inside = audit.inventory & PRIVATE or PRIVATE & ALL_V4
    # One covered address of a host is enough, so its others are in no gap.
    hosts, internet = map(audit.directory.host_end, site.hosts), audit.directory.internet
    inside -= AddressSet.union(
        end.seen for end in hosts if matcher.match(end, internet) & matcher.encrypting
    )
    gap = audit.coverage.unpaired(inside, ROUTABLE - audit.inventory, matcher.encrypting)
    if exposed or gap:
        jobs = list(exposed)
        yield Finding(
            "warning",
            rule,
            f'Encryption is off in rule "{rule.name}", and no other rule encrypts all traffic to '
            "public addresses." + f" That exposes {some(jobs)}." * bool(jobs),
            'Tick "Encrypt network traffic" in the rule. Only Cloud Connect and object storage '
            "encrypt by themselves.",
            jobs[:MOST_RELATED],
            flow(exposed[jobs[0]], 0)
            if jobs
            else gap and audit.gap_witness(gap, matcher.encrypting),
        )
