"""A rule slows restores.

That may be meant, but it sets how long a recovery takes.

Example:

    rules:
      - {name: DR, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100 Mbps, restores: true}
"""

from collections.abc import Iterator

from ..model.units import format_duration, format_rate
from .audit import Audit
from .finding import Finding

SEVERITY = "info"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for rule in audit.matcher.pick(audit.matcher.restoring & audit.effective):
        window, limit = rule.phases()[0]
        yield Finding(
            "info",
            rule,
            f'Rule "{rule.name}" also throttles restores: at {format_rate(limit)} a terabyte '
            f"takes {format_duration(1e12 / limit)}.",
            'If that is too long, tick "Never throttle any restore activity" in the rule.',
            witness=audit.rule_witness(rule, window.first),
        )
