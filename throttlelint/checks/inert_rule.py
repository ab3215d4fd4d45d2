"""A rule has no effect at all, or its throttling window holds no hour.

The built-in Internet rule cannot be deleted, so it is not reported for being switched off.

Example:

    rules:
      - {name: old, source: 10.1.0.0/24, target: 10.2.0.0/24}
"""

from collections.abc import Iterator

from ..model.units import format_rate
from .audit import Audit
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for rule, phases in zip(audit.site.rules, audit.matcher.phases, strict=True):
        if rule.limit and not rule.window:
            remedy = "Mark the hours to throttle, or switch its throttling off."
            if rule.otherwise_unknown:
                remedy = f'First look in the console for an "Unthrottle to" value. {remedy}'
            message = f"has a limit of {format_rate(rule.limit)}, but its window holds no hour"
        elif not phases and not rule.encrypt and not rule.is_internet_rule:
            message, remedy = (
                "neither throttles nor encrypts",
                "Switch one of them on, or delete the rule.",
            )
        elif rule.source == rule.target and rule.source.size == 1:
            message, remedy = (
                "is from one address to itself, where no rule applies",
                "Correct one side.",
            )
        else:
            continue
        yield Finding("warning", rule, f'Rule "{rule.name}" {message}.', remedy)
