"""The list of checks. A new one is a module with SEVERITY, NEEDS and `check`, and a line here."""

from collections.abc import Callable, Iterable
from importlib import import_module
from textwrap import dedent
from typing import NamedTuple

from ..model.errors import InputError, suggest
from ..model.words import quoted
from .audit import Audit
from .finding import Finding

CHECK_IDS = (
    "invalid-range",
    "invalid-limit",
    "lan-throttled-as-internet",
    "broad-internet-rule",
    "expectation-failed",
    "missed-deadline",
    "job-overruns",
    "duplicate-rule",
    "shadowed-rule",
    "jointly-shadowed-rule",
    "overlapping-rules",
    "inert-rule",
    "public-rule-covers-private",
    "range-gap",
    "split-pool",
    "suspicious-limit",
    "inverted-window",
    "restore-throttled",
    "unencrypted-internet",
    "unthrottled-wan",
    "partly-covered-host",
    "quota-ceiling",
    "unused-rule",
    "unknown-address",
    "duplicate-address",
    "overlapping-subnets",
    "stale-ignore",  # Last, since it needs to know what the ignore entries hid.
)


class Check(NamedTuple):
    id: str
    severity: str
    needs: tuple[str, ...]
    summary: str
    details: str
    example: str
    """A site file on which it fires."""
    run: Callable[[Audit], Iterable[Finding]]


def known_id(text: str) -> str:
    check_id = text.strip().lower().replace("_", "-")
    if check_id not in CHECK_IDS:
        remedy = suggest(check_id, CHECK_IDS) + "`throttlelint checks` lists them all."
        raise InputError(f"{quoted(text)} is not a check", remedy)
    return check_id


def get_check(check_id: str) -> Check:
    check_id = known_id(check_id)
    module = import_module(f"{__package__}.{check_id.replace('-', '_')}")
    prose, _, example = (module.__doc__ or "").partition("\n\nExample:\n\n")
    summary, _, details = prose.partition("\n\n")
    return Check(
        check_id,
        module.SEVERITY,
        module.NEEDS,
        summary.replace("\n", " "),
        details,
        dedent(example),
        module.check,
    )
