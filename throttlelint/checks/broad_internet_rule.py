"""A rule throttles `any` to `internet`.

That also catches every public, CGNAT or misdetected address inside the network, and such a job
then shares the limit with the cloud uploads. It is the first place to look when a LAN job is slow.

Example:

    rules:
      - {name: Internet, source: any, target: internet, limit: 100 Mbps, encrypt: true}
"""

from collections.abc import Iterator

from ..model.units import format_rate
from .audit import Audit
from .finding import Finding

SEVERITY = "info"
NEEDS = ("rules",)


def check(audit: Audit) -> Iterator[Finding]:
    first = "Add a list of your hosts as an input, so that any such address is found. "
    first *= bool(audit.lacks("inventory"))
    for rule in audit.matcher.pick(audit.effective):
        if rule.is_internet_rule:
            window, limit = rule.phases()[0]
            yield Finding(
                "info",
                rule,
                f'Rule "{rule.name}" throttles every host to {format_rate(limit)} towards all that '
                "is not private, which includes public, CGNAT and misdetected addresses on "
                "the LAN.",
                f"{first}If a job on the LAN is slow, run `throttlelint diagnose`.",
                witness=audit.rule_witness(rule, window.first),
            )
