"""A rule's range is reversed, unreadable or half empty.

It also fires where source and target share no IP family. The other checks leave such a rule
out, and every other command stops at it.

Example:

    rules:
      - {name: DR, source: 10.1.0.255-10.1.0.1, target: 10.2.0.0/24, limit: 100 Mbps}
"""

from collections.abc import Iterator

from .audit import Audit
from .finding import Finding

SEVERITY = "error"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    for rule in audit.site.broken_rules:
        if rule.part == "range":
            yield Finding.of_broken(rule)
