"""Results as CSV, with the keys and the units of the JSON."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO

from ..checks.runner import LintResult
from ..engine.flows import Matches
from ..engine.forecast import Forecast
from ..engine.predict import Prediction
from ..model.outcome import Outcome
from ..model.week import format_moment
from . import phrases

Row = Sequence[object]

FINDING_COLUMNS = (
    "site",
    "check",
    "severity",
    "subject",
    "message",
    "remedy",
    "file",
    "line",
    "related",
    "witness",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _lines(rows: Iterable[Row]) -> str:
    text = StringIO()
    csv.writer(text).writerows([inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _marked(text: str) -> str:
    """Excel takes a file for UTF-8 only by its mark, which plain ASCII can do without."""
    return text if text.isascii() else "\ufeff" + text


def table(header: Row, rows: Iterable[Row]) -> str:
    return _marked(_lines([header]) + _lines(rows))


def finding_rows(outcomes: Sequence[Outcome[LintResult]]) -> Iterator[Row]:
    for one in outcomes:
        if error := one.error:
            place = error.origin.file, error.origin.line or None
            yield (
                one.name,
                "unreadable",
                "error",
                one.name,
                error.cause,
                error.remedy,
                *place,
                "",
                "",
            )
        for finding in one.result.findings if one.result else ():
            origin, flow = finding.about.origin, finding.witness
            yield (
                *(one.name, finding.check, finding.severity, finding.subject),
                *(finding.message, finding.remedy, origin.file, origin.line or None),
                "; ".join(finding.related),
                f"{flow.source} to {flow.target} on {format_moment(flow.at)}" if flow else "",
            )


def lint(outcomes: Sequence[Outcome[LintResult]]) -> str:
    return table(FINDING_COLUMNS, finding_rows(outcomes))


def match(result: Matches) -> str:
    """Each distinct verdict is written out once, and addresses need no quoting."""

    def column(names: Sequence[str]) -> Sequence[str]:
        if re.fullmatch(r"[\w.:/]*", "".join(names), re.ASCII):
            return names
        written = {name: _lines([[name]])[:-2] for name in set(names)}
        return [written[name] for name in names]

    tails = {
        key: _lines(
            [
                [
                    "; ".join(rules),
                    "unknown" if unknown else limit,
                    phrases.limit_words(limit, unknown, gap),
                    rule,
                    encrypted,
                ]
            ]
        )
        for key, (rules, limit, rule, encrypted, unknown, gap) in result.verdicts.items()
    }
    rows = zip(column(result.sources), column(result.targets), result.keys, strict=True)
    header = _lines([["from", "to", "rules", "limit", "limit_in_words", "rule", "encrypted"]])
    return _marked(header + "".join([f"{one},{other},{tails[key]}" for one, other, key in rows]))


def predict(result: Prediction) -> str:
    def rows() -> Iterator[Row]:
        for hours, caps in result.periods:
            for cap in caps:
                rates = ["unknown"] * 2 if cap.unknown else [cap.rate, cap.alone]
                yield (
                    *(str(hours), cap.name, *rates, phrases.cap_words(cap)),
                    *(sum(one.number for one in cap.streams), cap.queued),
                    "; ".join(
                        dict.fromkeys(str(one.limited_by) for one in cap.streams if one.limited_by)
                    ),
                    "; ".join(dict.fromkeys(one.working for one in cap.streams)),
                )

    header = "hours name rate alone rate_in_words streams queued limited_by working"
    return table(header.split(), rows())


def forecast(week: Forecast) -> str:
    runs: list[Row] = [
        (
            *(run.job, run.start, run.finish, format_moment(run.start)),
            None if run.finish is None else format_moment(run.finish),
            *(run.missed_deadline, run.left, run.limited_by and str(run.limited_by)),
            phrases.run_outcome(run),
        )
        for run in week.runs
    ]
    header = "job start finish starts finishes missed_deadline left limited_by outcome"
    return table(header.split(), runs)
