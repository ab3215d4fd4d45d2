"""Findings as JUnit XML: a suite for each site, and a case for each finding or silent check."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..checks.runner import LintResult
from ..model.outcome import Outcome
from .page import visible


def _fill(suite: Element, outcome: Outcome[LintResult], fail_on: str) -> None:
    def case(name: str, verdict: str = "", message: str = "", text: str = "") -> None:
        made = SubElement(suite, "testcase", classname=visible(outcome.name), name=visible(name))
        if verdict:
            summary = {} if verdict == "system-out" else {"message": visible(message)}
            SubElement(made, verdict, summary).text = visible(text)

    result = outcome.result
    if result is None:
        case("readable", "error", str(outcome.error))
        return
    for finding in result.findings:
        text = f"{finding.about.origin}: {finding.severity}: {finding.message} {finding.remedy}"
        verdict = "failure" if finding.reaches(fail_on) else "system-out"
        case(f"{finding.check}: {finding.subject}", verdict, finding.message, text)
    fired = {finding.check for finding in result.findings}
    for check in result.ran:
        if check not in fired:
            case(check)
    for check, reason in result.skipped:
        case(check, "skipped", reason)


def lint(outcomes: Sequence[Outcome[LintResult]], fail_on: str) -> str:
    root = Element("testsuites", name="throttlelint")
    for outcome in outcomes:
        _fill(SubElement(root, "testsuite", name=visible(outcome.name)), outcome, fail_on)
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for group in (root, *root):
        group.attrib |= {key: str(sum(1 for _ in group.iter(tag))) for key, tag in totals.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
