"""An `ignore` entry has expired, or hides nothing.

Entries of a policy that several sites share (`--each --with`) are not judged, since they may be
about another site. Lint the policy by itself to check its dates.

Example:

    rules:
      - {name: Internet, source: any, target: internet, encrypt: true}
    ignore:
      - {check: inert-rule, subject: DR, reason: opens in March}
"""

from collections.abc import Iterator

from ..model.site import Named
from .audit import Audit
from .finding import Finding

SEVERITY = "info"
NEEDS = ("ignore",)


def check(audit: Audit) -> Iterator[Finding]:
    for entry in audit.site.ignore:
        if entry.shared:
            continue
        if entry.until and entry.until < audit.today:
            state, remedy = f"expired on {entry.until}", "Fix what it hid, or give it a later date."
        elif entry in audit.idle_ignores:
            state, remedy = "hides nothing", "Delete it."
        else:
            continue
        what = entry.check + f' for "{entry.subject}"' * bool(entry.subject)
        about = Named(entry.subject or entry.check, origin=entry.origin)
        yield Finding("info", about, f"The entry that ignores {what} {state}.", remedy)
