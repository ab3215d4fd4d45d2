"""Whenever a rule throttles, one other rule covers all its pairs at a limit no higher.

The lowest limit wins and order means nothing, so a narrow rule cannot raise a wide rule's limit.
The other rule may be a different one at different hours, and must throttle restores if this one
does.

Example:

    rules:
      - {name: wide, source: 10.1.0.0/16, target: 10.2.0.0/16, limit: 100 Mbps}
      - {name: sql, source: 10.1.5.0/24, target: 10.2.0.0/16, limit: 1 Gbps}
"""

from collections.abc import Iterator

from ..engine.matching import lowest_at
from ..model.units import format_rate
from .audit import Audit
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for place, shadow in audit.shadows.items():
        if shadow.duplicate:
            continue
        rule, others = audit.site.rules[place], audit.matcher.pick(shadow.by)
        window, limit = audit.matcher.phases[place][0]
        lowest = lowest_at(others, window.first)[0] or limit
        remedy = audit.switch_off_remedy(place)
        if lowest < limit:
            remedy += " To give this traffic more, cut its addresses out of the other rule."
        yield Finding(
            "warning",
            rule,
            f'Rule "{rule.name}" ({format_rate(limit)}) never sets a cap: all its traffic is also '
            f"under {some(others)} ({format_rate(lowest)}), and the lowest limit wins.",
            remedy,
            others[:MOST_RELATED],
            audit.rule_witness(rule, window.first),
        )
