"""Audits: the checks, the comparison of two sites, and the page that shows it all."""

import os
from datetime import date

from ..checks.audit import Audit
from ..checks.registry import known_id
from ..checks.runner import LintResult, run_checks
from ..engine import diff as comparing
from ..model.site import Site
from ..readers.baseline import read_baseline
from ..readers.files import PathLike
from .arguments import Several, option, several


def check_ids(name: str, given: Several) -> list[str]:
    words = [word for one in several(given) for word in one.replace(",", " ").split()]
    return [option(name, known_id, word) for word in words]


def lint(
    site: Site,
    *,
    select: Several = (),
    ignore: Several = (),
    baseline: PathLike | None = None,
    today: date | None = None,
) -> LintResult:
    """Run the checks. `baseline` is the JSON of an earlier run, whose findings are hidden."""
    known = read_baseline(os.fspath(baseline)) if baseline is not None else None
    accepted = known.findings if known else []
    if known and known.several_sites:
        accepted = known.by_site()[site.name.casefold()]
    chosen = check_ids("--select", select), check_ids("--ignore", ignore)
    return run_checks(Audit(site, today), *chosen, accepted)


def diff(old: Site, new: Site) -> comparing.Difference:
    """The traffic whose limit, encryption, restore handling or pool differs between two sites."""
    old.require_readable_rules()
    new.require_readable_rules()
    return comparing.diff(old, new)


def audited_page(site: Site, today: date | None = None) -> tuple[str, LintResult]:
    from ..engine.usage import UsageMeter
    from ..writers.report import site_page

    site.require_readable_rules()
    meter = UsageMeter()
    audit = Audit(site, today, meter)
    result = run_checks(audit)
    return site_page(audit, result, meter), result


def report(site: Site, *, today: date | None = None) -> str:
    """Findings, rules, caps and the week's runs, as one self-contained HTML page."""
    return audited_page(site, today)[0]
