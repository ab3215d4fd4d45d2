"""Two hosts that are ends of jobs have one address.

They may be one machine under two names, between which no rule applies, or the inventory is
wrong. Loopback and link-local addresses do not count.

Example:

    hosts:
      - {name: proxy, addresses: [10.1.0.5]}
      - {name: store, addresses: [10.1.0.5]}
    jobs:
      - {name: vms, from: proxy, to: store}
"""

from collections.abc import Iterator

from ..model.addresses import LOCAL_ONLY
from ..model.notation import format_address
from .audit import Audit
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning"
NEEDS = ("inventory", "jobs")


def check(audit: Audit) -> Iterator[Finding]:
    ends = {end.host.name for end in audit.job_ends if end.host}
    told = set()
    for address, owners in audit.directory.owners.items():
        hosts = [host for host in owners if host.name in ends]
        if hosts[1:] and address not in LOCAL_ONLY and hosts[1].name not in told:
            told.add(hosts[1].name)
            yield Finding(
                "warning",
                hosts[1],
                f"Hosts {some(hosts)} have the same address, {format_address(address)}.",
                "If they are one machine, use one name; if not, correct the address.",
                [hosts[0], *hosts[2:MOST_RELATED]],
            )
