"""Several rules together cover a rule, at limits no higher.

A lone flow never feels the rule, but it still caps the sum of the flows that the others limit
separately. Removing it would let them use more together.

Example:

    rules:
      - {name: east, source: 10.1.0.0/25, target: 10.2.0.0/24, limit: 100 Mbps}
      - {name: west, source: 10.1.0.128/25, target: 10.2.0.0/24, limit: 100 Mbps}
      - {name: total, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 150 Mbps}
"""

from collections.abc import Iterator

from ..model.units import format_rate
from .audit import Audit
from .finding import Finding, some

SEVERITY = "info"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for place, (others, total) in audit.joint_covers.items():
        rule = audit.site.rules[place]
        window, limit = audit.matcher.phases[place][0]
        yield Finding(
            "info",
            rule,
            f'No lone flow feels rule "{rule.name}", because {some(others, total)} together cover '
            f"it at limits no higher. It still caps their sum at {format_rate(limit)}.",
            "Keep it. If it was meant to raise a limit, raise the others.",
            others,
            audit.rule_witness(rule, window.first),
        )
