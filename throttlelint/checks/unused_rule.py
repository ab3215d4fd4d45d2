"""A private side of a rule meets no host or subnet of the inventory.

The rule may be left over from an old network, or hold a typing mistake. The check waits until
every end of a job has an address.

Example:

    subnets:
      - {name: lan, network: 10.1.0.0/24}
    rules:
      - {name: DR, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100 Mbps}
"""

from collections.abc import Iterator

from ..model.addresses import PRIVATE
from .audit import Audit
from .finding import Finding

SEVERITY = "info"
NEEDS = ("rules", "inventory")


def check(audit: Audit) -> Iterator[Finding]:
    if any(not end.seen for end in audit.job_ends):
        return
    for rule in audit.site.rules:
        sides = {"source": rule.source, "target": rule.target}
        empty = [
            f"{word} {side}"
            for word, side in sides.items()
            if not side & audit.inventory and side <= PRIVATE
        ]
        if empty:
            yield Finding(
                "info",
                rule,
                f"No known host or subnet is in the {' or the '.join(empty)} of rule "
                f'"{rule.name}".',
                "Correct the range, delete the rule, or add that network to the inventory.",
            )
