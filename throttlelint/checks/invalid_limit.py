"""A rule throttles, but its value is missing, not above zero or without a known unit.

Bits and bytes differ eightfold, so a unit is never guessed. The other checks leave such a rule
out, and every other command stops at it.

Example:

    rules:
      - {name: DR, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100}
"""

from collections.abc import Iterator

from .audit import Audit
from .finding import Finding

SEVERITY = "error"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for rule in audit.site.broken_rules:
        if rule.part == "limit":
            yield Finding.of_broken(rule)
