"""A limit is under 1 Mbit/s or, in office hours, no lower than the link that it should protect.

Both often come from mixing up bits and bytes. A link that another rule protects is not reported.

Example:

    links:
      - {name: uplink, between: [private, internet], capacity: 200 Mbps}
    rules:
      - {name: Internet, source: any, target: internet, limit: 100 MB/s, encrypt: true}
"""

from collections.abc import Iterator
from itertools import product

from ..engine.coverage import just_below
from ..engine.index import bits
from ..model.site import Rule
from ..model.units import MBIT, format_both, format_duration, format_rate
from .audit import Audit
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("rules",)


def _too_low(audit: Audit, rule: Rule) -> Finding | None:
    window, limit = rule.phases()[0]
    if limit >= MBIT:
        return None
    hint = f" If bytes were meant and bits written, it should be {format_both(8 * limit)}." * (
        8 * limit >= MBIT
    )
    message = (
        f'Rule "{rule.name}" allows only {format_both(limit)}: a gigabyte takes '
        f"{format_duration(1e9 / limit)}.{hint}"
    )
    return Finding(
        "warning",
        rule,
        message,
        "Check the value and its unit.",
        (),
        audit.rule_witness(rule, window.first),
    )


def _too_high(audit: Audit, rule: Rule) -> Finding | None:
    site, links = audit.site, audit.topology.links
    for place in bits(links.between(rule.source, rule.target)):
        link, sides = site.links[place], (links.source_sets[place], links.target_sets[place])
        for (window, limit), (near, far) in product(rule.phases(), (sides, sides[::-1])):
            hours = window & site.office_hours
            if limit < link.capacity or not hours:
                continue
            lower = just_below(link.capacity)
            gap = audit.coverage.gap(
                rule.source & near, rule.target & far, hours, lower, audit.effective
            )
            if gap:
                message = (
                    f'Rule "{rule.name}" allows {format_both(limit)} in office hours, which does '
                    f'not protect link "{link.name}" of {format_rate(link.capacity)}.'
                )
                if limit / 8 < link.capacity:
                    message += (
                        " If bits were meant and bytes written, it should be "
                        f"{format_rate(limit / 8)}."
                    )
                remedy = (
                    "Set the limit below the link's capacity: `throttlelint plan` finds the lowest."
                )
                return Finding("warning", rule, message, remedy, [link], audit.witness(*gap))
    return None


def check(audit: Audit) -> Iterator[Finding]:
    for rule in audit.matcher.pick(audit.effective):
        if found := _too_low(audit, rule) or (audit.site.links and _too_high(audit, rule)):
            yield found
