"""A range is mostly public, but spills into private space.

`1.0.0.0-255.255.255.255` holds all three private blocks, and `172.0.0.0-172.255.255.255` holds
172.16/12, so such a rule also catches traffic on the LAN. `any` is fine.

Example:

    rules:
      - {name: cloud, source: 10.1.0.0/24, target: 1.0.0.0-255.255.255.255, limit: 100 Mbps}
"""

from collections.abc import Iterator
from itertools import islice

from ..model.addresses import ALL_V4, ALL_V6, PRIVATE, AddressSet
from ..model.site import Rule
from .audit import Audit, mostly_public
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("rules",)


def _spills(side: AddressSet) -> Iterator[AddressSet]:
    for span in () if side <= PRIVATE else side.spans():
        if PRIVATE.meets(*span):
            part = AddressSet(span)
            if part not in (ALL_V4, ALL_V6) and mostly_public(part):
                yield part


def check(audit: Audit) -> Iterator[Finding]:
    for rule, phases in zip(audit.site.rules, audit.matcher.phases, strict=True):
        sides = (rule.target, rule.source), (rule.source, rule.target)
        spills = ((part, other) for side, other in sides for part in _spills(side))
        for part, other in islice(spills, 1) if phases or rule.encrypt else ():
            private = part & PRIVATE
            yield Finding(
                "warning",
                rule,
                f'The range {part} of rule "{rule.name}" is mostly public, but also holds the '
                f"private {private}, so it catches local traffic.",
                "Use ranges that go round private space: `throttlelint generate` writes them.",
                witness=audit.rule_witness(
                    Rule("", other, private), phases[0].window.first if phases else 0
                ),
            )
