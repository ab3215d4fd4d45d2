"""Findings as a compiler shows them, and the pages of the checks."""

from collections import Counter
from collections.abc import Sequence

from ..checks.finding import Finding
from ..checks.registry import Check
from ..checks.runner import LintResult
from ..engine.witness import Witness
from ..model.outcome import Outcome
from ..model.week import format_moment
from ..model.words import argument, counted, listed
from .page import Page
from .phrases import rule_words, skipped_words, tally_words

_ONE_PAGE = 20
_EACH_CHECK = 3


def witness_options(witness: Witness) -> str:
    ends = map(argument, witness[:2])
    return '--from {} --to {} --at "{}"'.format(*ends, format_moment(witness.at))


def _finding(page: Page, finding: Finding, others: int, quoted: set[int]) -> None:
    page.say(finding.message, label=f"{finding.severity}[{finding.check}]:", style=finding.severity)
    for origin in (entry.origin for entry in (finding.about, *finding.others[:others])):
        lines = origin.quote.splitlines()
        if len(lines) > 1 and id(origin) in quoted:
            lines = [f"{lines[0]} ..."]
        quoted.add(id(origin))
        if origin.file:
            page.line(f"  --> {origin}", "dim")
        for line in lines:
            page.line(f"   | {line}")
    if finding.witness:
        page.line(f"  witness: explain {witness_options(finding.witness)}")
    page.say(finding.remedy, 2, "remedy:", "bold")
    page.gap()


def _findings(page: Page, findings: Sequence[Finding], everything: bool) -> None:
    brief = not everything and len(findings) > _ONE_PAGE
    totals = Counter((finding.severity, finding.check) for finding in findings)
    quoted: set[int] = set()
    seen: Counter[object] = Counter()
    for place, finding in enumerate(findings):
        kind = finding.severity, finding.check
        seen[kind] += 1
        if not brief or seen[kind] <= _EACH_CHECK:
            _finding(page, finding, 1 if brief else 2, quoted)
        elif seen[kind] == _EACH_CHECK + 1:
            rest = totals[kind] - _EACH_CHECK
            names = [f'"{one.subject}"' for one in findings[place : place + min(rest, 5)]]
            more = f"{rest:,} more, for {listed(names, 5, rest)}; --all shows them."
            page.say(more, label=f"{finding.severity}[{finding.check}]:", style=finding.severity)
            page.gap()


def lint(page: Page, outcomes: Sequence[Outcome[LintResult]], everything: bool = False) -> None:
    """The whole account of a lone site."""
    (result,) = (one.result for one in outcomes if one.result)
    _findings(page, result.findings, everything)
    rules = result.site.rules
    shown = rules if everything or len(rules) <= _ONE_PAGE else rules[: _ONE_PAGE // 2]
    if rules:
        page.line("The rules:", "bold")
    for rule in shown:
        page.say(rule_words(rule), 2, f"{rule.name}:")
    if len(shown) < len(rules):
        page.line(f"  and {len(rules) - len(shown):,} more; --all shows them.")
    page.footer(result.notes, result.assumptions)
    page.gap()
    hidden = f" {result.hidden:,} hidden by ignore entries or the baseline." * bool(result.hidden)
    lacking = f"; {len(result.skipped)} lacked their input:" if result.skipped else "."
    page.say(
        f"{hidden} {counted(len(result.ran), 'check')} ran{lacking}".strip(),
        label=f"{tally_words(result)}.",
        style=result.findings[0].severity if result.findings else "good",
    )
    for reason, names in skipped_words(result):
        page.say(names, 2, f"{reason}:", "dim")


def lint_each(
    page: Page, outcomes: Sequence[Outcome[LintResult]], everything: bool = False
) -> None:
    rows = []
    for one in outcomes:
        if result := one.result:
            worst = (
                f"{result.findings[0].check} ({result.findings[0].subject})"
                if result.findings
                else ""
            )
            rows.append(
                [one.name, *map(str, result.tallies().values()), str(len(result.ran)), worst]
            )
            if everything:
                page.line(f"== {one.name}", "bold")
                _findings(page, result.findings, True)
        else:
            rows.append([one.name, "?", "?", "?", "0", f"UNREADABLE: {one.error}"])
    page.table(["site", "errors", "warnings", "info", "checks run", "worst finding"], rows)
    page.gap()
    results = [one.result for one in outcomes if one.result]
    failing = sum(result.fails() for result in results)
    page.say(
        f"{counted(len(outcomes), 'site')}: {failing:,} with errors, "
        f"{len(outcomes) - len(results):,} unreadable."
        + " --all shows the findings."
        * (not everything)
    )


def checks(page: Page, chosen: Sequence[Check]) -> None:
    for check in chosen:
        page.line(f"{check.id} ({check.severity})", "bold")
        page.say(check.summary, 2)
    if len(chosen) == 1:
        _details(page, chosen[0])


def _details(page: Page, check: Check) -> None:
    for paragraph in filter(None, check.details.split("\n\n")):
        page.gap()
        page.say(paragraph.replace("\n", " "), 2)
    page.gap()
    page.line("It fires on this site file:", "bold")
    for line in check.example.splitlines():
        page.line(f"  {line}")
