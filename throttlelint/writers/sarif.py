"""Findings as SARIF 2.1.0."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from ..checks.finding import Finding
from ..checks.registry import CHECK_IDS, get_check
from ..checks.runner import LintResult
from ..model.errors import Origin
from ..model.outcome import Outcome
from ..model.version import __version__
from .json_layout import Lines, spread
from .json_results import Record

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


@lru_cache(maxsize=1024)
def _uri(file: str) -> str:
    path = Path(file)
    return path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))


def _location(origin: Origin) -> Record:
    region = {"region": {"startLine": origin.line}} if origin.line else {}
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(origin.file)}, **region}}


def _message(text: str) -> Record:
    """A viewer reads `[text](address)` as a link, so brackets are escaped."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}


def _result(site: str, finding: Finding) -> Record:
    return {
        "ruleId": finding.check,
        "ruleIndex": CHECK_IDS.index(finding.check),
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message} {finding.remedy}"),
        "locations": [_location(finding.about.origin)] if finding.about.origin.file else [],
        "relatedLocations": [
            {"id": number, "message": _message(other.name), **_location(other.origin)}
            for number, other in enumerate(finding.others, 1)
            if other.origin.file
        ],
        "partialFingerprints": {"subject/v1": f"{site}/{finding.check}/{finding.subject}"},
        "properties": {"site": site, "subject": finding.subject},
    }


def lint(outcomes: Sequence[Outcome[LintResult]]) -> str:
    rules = [
        {
            "id": check.id,
            "shortDescription": {"text": check.summary},
            "fullDescription": {"text": " ".join(f"{check.summary} {check.details}".split())},
            "defaultConfiguration": {"level": _LEVELS[check.severity.split()[0]]},
        }
        for check in map(get_check, CHECK_IDS)
    ]
    failures = [{"level": "error", "message": _message(str(o.error))} for o in outcomes if o.error]
    run = {
        "tool": {"driver": {"name": "throttlelint", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "results": Lines.of(
            _result(one.name, finding)
            for one in outcomes
            for finding in (one.result.findings if one.result else ())
        ),
    }
    return spread({"version": "2.1.0", "runs": Lines([spread(run)])}) + "\n"
