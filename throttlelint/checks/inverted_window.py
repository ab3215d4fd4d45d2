"""A rule throttles nights and weekends, and leaves office hours free.

In the console's grid it is easy to mark the wrong cells. A rule is not reported where another
throttles the same traffic by day. Set `office_hours` in the site file if yours are not Monday to
Friday, 08:00 to 18:00.

Example:

    rules:
      - name: DR
        source: 10.1.0.0/24
        target: 10.2.0.0/24
        limit: 100 Mbps
        window: mon-fri 18:00-08:00; sat,sun
"""

from collections.abc import Iterator
from math import inf

from ..engine.index import bits
from ..model.units import format_rate
from ..model.week import ALWAYS, WEEK, Window
from .audit import Audit
from .finding import Finding

SEVERITY = "info"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    office = audit.site.office_hours
    inverted: dict[Window, bool] = {}
    for place in bits(audit.effective) if office and office != ALWAYS else ():
        rule = audit.site.rules[place]
        window, limit = audit.matcher.phases[place][0]
        if window not in inverted:
            by_day = (window & office).size
            inverted[window] = (
                10 * by_day <= office.size and 2 * (window.size - by_day) >= WEEK - office.size
            )
        if not inverted[window] or window != rule.window:
            continue
        free = office - window
        if not audit.coverage.cover_hours(
            free, inf, audit.coverage.relate_rule(place)[0] ^ 1 << place
        ):
            by_day_limit = (
                f"only to {format_rate(rule.otherwise)}" if rule.otherwise else "not at all"
            )
            shown = (
                "the export shows no limit"
                if rule.otherwise_unknown
                else f"it throttles {by_day_limit}"
            )
            yield Finding(
                "info",
                rule,
                f'Rule "{rule.name}" throttles nights and weekends to {format_rate(limit)}, '
                f"while in office hours ({office}) {shown}.",
                "If it should protect office hours, invert its window.",
                witness=audit.rule_witness(rule, free.first),
            )
