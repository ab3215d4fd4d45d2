"""An earlier rule throttles the same pairs with the same limits, hours and restore setting.

Rules are reversible, so source and target may be swapped. Switching off the throttling of every
rule that this check and `shadowed-rule` name changes no cap of any job at any hour.

Example:

    rules:
      - {name: out, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 80 Mbps}
      - {name: back, source: 10.2.0.0/24, target: 10.1.0.0/24, limit: 10 MB/s}
"""

from collections.abc import Iterator

from .audit import Audit
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for place, shadow in audit.shadows.items():
        if shadow.duplicate:
            rule, (first,) = audit.site.rules[place], audit.matcher.pick(shadow.by)
            turned = ", for rules work both ways" if rule.source != first.source else ""
            yield Finding(
                "warning",
                rule,
                f'Rule "{rule.name}" throttles just what "{first.name}" does{turned}.',
                audit.switch_off_remedy(place),
                [first],
                audit.rule_witness(rule, rule.phases()[0].window.first),
            )
