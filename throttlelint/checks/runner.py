"""Runs the checks on a site, and hides what the user has accepted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from ..engine import assumptions
from ..model.errors import InputError
from ..model.site import Ignore, Site
from ..model.words import counted, listed, quoted
from ..readers.baseline import Accepted
from .audit import Audit
from .finding import SEVERITIES, Finding, Severity, some
from .registry import CHECK_IDS, get_check, known_id


class NotRun(NamedTuple):
    check: str
    reason: str


class LintResult(NamedTuple):
    site: Site
    findings: list[Finding]
    """The worst first."""
    ran: list[str]
    skipped: list[NotRun]
    """The checks that lacked their input."""
    hidden: int
    """Findings that an ignore entry or the baseline hides."""
    notes: list[str]
    assumptions: list[str]

    def tallies(self) -> dict[Severity, int]:
        counts = Counter(finding.severity for finding in self.findings)
        return {severity: counts[severity] for severity in SEVERITIES}

    def fails(self, level: str = "error") -> bool:
        """Whether a finding is at that severity or above. Nothing is at `never`."""
        return bool(self.findings) and self.findings[0].reaches(level)


def _ignores(site: Site, today: date) -> dict[tuple[str, str], list[Ignore]]:
    live: dict[tuple[str, str], list[Ignore]] = defaultdict(list)
    for entry in site.ignore:
        try:
            key = known_id(entry.check), (entry.subject or "").casefold()
        except InputError as error:
            raise error.at(entry.origin.of("check")) from None
        if not entry.until or today <= entry.until:
            live[key].append(entry)
    return live


def _not_accepted(findings: Iterable[Finding], baseline: Iterable[Accepted]) -> list[Finding]:
    """A baseline's finding accepts one of that check and subject, unless it has got worse."""
    accepted = Counter((one.check, one.subject.casefold(), one.severity) for one in baseline)
    new = []
    for finding in findings:
        as_bad = SEVERITIES[: SEVERITIES.index(finding.severity) + 1]
        keys = ((finding.check, finding.subject.casefold(), level) for level in reversed(as_bad))
        if accepted and (key := next((key for key in keys if accepted[key] > 0), None)):
            accepted[key] -= 1
        else:
            new.append(finding)
    return new


def _notes(audit: Audit, ran: Collection[str]) -> Iterator[str]:
    yield from assumptions.unknown_hours(audit.site.rules)
    if endless := [job for job in audit.site.jobs if not (job.sources and job.targets)]:
        yield f'The traffic of {some(endless)} was not checked, for lack of "from" or "to".'
    unsure = (
        (r for r in audit.week.runs if r.export_gap and r.deadline)
        if "missed-deadline" in ran
        else ()
    )
    if names := list(dict.fromkeys(quoted(run.job) for run in unsure if not run.missed_deadline)):
        yield f'The deadline of {listed(names)} is met only if there is no "Unthrottle to" value.'
    if "missed-deadline" in ran and audit.week.left_out:
        left_out = counted(len(audit.week.left_out), "job")
        yield f"Deadlines were checked without {left_out}; `throttlelint forecast` says why."


def run_checks(
    audit: Audit,
    select: Collection[str] = (),
    ignore: Collection[str] = (),
    baseline: Iterable[Accepted] = (),
) -> LintResult:
    site = audit.site
    chosen = set(map(known_id, select) if select else CHECK_IDS) - set(map(known_id, ignore))
    ignores = _ignores(site, audit.today)
    findings, ran, skipped, total = [], [], [], 0
    # Whether an entry hides anything is known only once its check has run.
    needed = chosen | {check_id for check_id, _ in ignores if "stale-ignore" in chosen}
    for check in map(get_check, filter(needed.__contains__, CHECK_IDS)):
        wanted = check.id in chosen
        if reason := next(filter(None, map(audit.lacks, check.needs)), None):
            skipped += [NotRun(check.id, reason)] * wanted
            continue
        ran += [check.id] * wanted
        idle = {subject for check_id, subject in ignores if check_id == check.id}
        for finding in check.run(audit):
            total += wanted
            subjects = (
                [s for s in ("", finding.subject.casefold()) if (check.id, s) in ignores]
                if ignores
                else ()
            )
            idle.difference_update(subjects)
            if wanted and not subjects:
                findings.append(finding._replace(check=check.id))
        audit.idle_ignores.update(one for s in idle for one in ignores[check.id, s])
    findings = _not_accepted(findings, baseline)
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    assumed = assumptions.of_rules(site.rules) if findings else []
    hidden = total - len(findings)
    return LintResult(site, findings, ran, skipped, hidden, list(_notes(audit, ran)), assumed)
