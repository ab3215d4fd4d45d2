"""What covers many sites: the index of their pages, and the summary for Excel."""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from ..checks.runner import LintResult
from ..model.errors import InputError
from ..model.outcome import Outcome
from .csv_results import FINDING_COLUMNS, finding_rows
from .html import render
from .json_results import site_record
from .workbook import Sheet, workbook

_RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def page_names(sites: Sequence[str]) -> dict[str, str]:
    """For each site a file name that is its own, and that Windows accepts."""
    names, taken = {}, set()
    for site in sites:
        stem = re.sub(r"[^\w -]+", "-", site)[:60].strip(" -") or "site"
        tries = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        stem = next(
            one for one in tries if one.casefold() not in taken and not _RESERVED.fullmatch(one)
        )
        taken.add(stem.casefold())
        names[site] = f"{stem}.html"
    return names


def index_page(outcomes: Sequence[Outcome[LintResult]], pages: Mapping[str, str]) -> str:
    return render("index.html", outcomes=outcomes, pages=pages)


def unreadable_page(name: str, error: InputError | None) -> str:
    return render("unreadable.html", name=name, error=error)


def summary_workbook(outcomes: Sequence[Outcome[LintResult]]) -> bytes:
    keys = ("site", "errors", "warnings", "info", "checks_run", "checks_skipped", "error")
    sites = [list(map(site_record(outcome).get, keys)) for outcome in outcomes]
    findings = Sheet(FINDING_COLUMNS, finding_rows(outcomes))
    return workbook({"sites": Sheet(keys, sites), "findings": findings})
