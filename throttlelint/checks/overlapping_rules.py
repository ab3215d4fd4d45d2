"""Another rule has a lower limit on part of a rule's pairs and hours.

There the lower limit holds, and the traffic counts in both pools. That is often meant.

Example:

    rules:
      - {name: wan, source: 10.1.0.0/16, target: 10.2.0.0/16, limit: 500 Mbps}
      - {name: branch, source: 10.1.0.0/16, target: 10.2.9.0/24, limit: 20 Mbps}
"""

from collections.abc import Iterator

from ..engine.coverage import hours_at_most, just_below
from ..engine.index import bits
from ..model.units import format_rate
from .audit import Audit
from .finding import MOST_RELATED, Finding, some

SEVERITY = "info"
NEEDS = ("rules",)


def _finding(audit: Audit, place: int) -> Finding | None:
    rule, coverage = audit.site.rules[place], audit.coverage
    meeting = coverage.relate_rule(place)[1] & audit.effective ^ 1 << place
    for window, limit in audit.matcher.phases[place] if meeting else ():
        lower = meeting & coverage.ever_within(just_below(limit), window)
        others = audit.matcher.pick(lower, MOST_RELATED)
        for other in others:
            at = (hours_at_most(other, just_below(limit)) & window).first
            if witness := audit.rule_witness(rule, at, other):
                return Finding(
                    "info",
                    rule,
                    f'Part of the traffic of rule "{rule.name}" ({format_rate(limit)}) gets less, '
                    f"from {some(others, lower.bit_count())}.",
                    "If that is not meant, make the ranges or the hours separate.",
                    [other, *(one for one in others if one is not other)],
                    witness,
                )
    return None


def check(audit: Audit) -> Iterator[Finding]:
    places = (place for place in bits(audit.effective) if place not in audit.joint_covers)
    return filter(None, (_finding(audit, place) for place in places))
