"""Results as JSON. Rates are bytes per second, sizes bytes, times seconds since Monday 00:00."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..checks.finding import Finding
from ..checks.registry import Check
from ..checks.runner import LintResult
from ..engine.diagnose import Diagnosis
from ..engine.diff import Change, Difference, Value
from ..engine.explain import Explanation
from ..engine.flows import Matches
from ..engine.forecast import Forecast, Run
from ..engine.plan import Plan
from ..engine.predict import JobCap, Prediction
from ..engine.topology import Limiter
from ..engine.witness import Witness
from ..model.outcome import Outcome
from .json_layout import Lines, document, encode, spread

Record = dict[str, Any]


def _limiter(limiter: Limiter | None) -> Record | None:
    return limiter and {"kind": limiter.kind, "name": limiter.name}


def _witness(witness: Witness | None) -> Record | None:
    return witness and {"from": witness.source, "to": witness.target, "at": witness.at}


def finding_record(site: str, finding: Finding) -> Record:
    origin = finding.about.origin
    return {
        "site": site,
        "check": finding.check,
        "severity": finding.severity,
        "subject": finding.subject,
        "message": finding.message,
        "remedy": finding.remedy,
        "file": origin.file or None,
        "line": origin.line or None,
        "related": finding.related,
        "witness": _witness(finding.witness),
    }


def site_record(outcome: Outcome[LintResult]) -> Record:
    if outcome.result is None:
        return {"site": outcome.name, "readable": False, "error": str(outcome.error)}
    result = outcome.result
    counts = dict(zip(("errors", "warnings", "info"), result.tallies().values(), strict=True))
    checks = {
        "hidden": result.hidden,
        "checks_run": len(result.ran),
        "checks_skipped": len(result.skipped),
    }
    return {"site": outcome.name, "readable": True, **counts, **checks}


def lint(outcomes: Sequence[Outcome[LintResult]], each: bool) -> str:
    results = [(one.name, one.result) for one in outcomes if one.result]
    findings = Lines.of(finding_record(name, one) for name, r in results for one in r.findings)
    skipped = Lines.of({"site": name, **one._asdict()} for name, r in results for one in r.skipped)
    if each:
        return document(
            sites=Lines.of(map(site_record, outcomes)), findings=findings, skipped=skipped
        )
    result = results[0][1]
    return document(
        findings=findings,
        skipped=skipped,
        ran=result.ran,
        hidden=result.hidden,
        notes=[*result.site.notes, *result.notes],
        assumptions=result.assumptions,
    )


def checks(listed: Iterable[Check]) -> str:
    keys = ("id", "severity", "needs", "summary", "details", "example")
    return document(checks=Lines.of({key: getattr(one, key) for key in keys} for one in listed))


def explain(result: Explanation) -> str:
    def mark(limit: float | None) -> Record:
        return {"unknown": result.unknown, "export_gap": result.export_gap and limit is None}

    return document(
        **{"from": result.source.name, "to": result.target.name},
        restore=result.restore,
        unknown=result.unknown,
        rules=result.rules,
        encrypted=result.encrypted,
        matches=Lines.of(hit._asdict() | {"rule": hit.rule.name} for hit in result.hits),
        near_misses=Lines.of(
            {"rule": rule.name, "reason": why} for rule, why in result.near_misses
        ),
        timeline=Lines.of(one._asdict() | mark(one.limit) for one in result.timeline),
        notes=result.notes,
        assumptions=result.assumptions,
    )


def match(result: Matches) -> str:
    from json.encoder import encode_basestring_ascii as text

    tails = {key: encode(verdict._asdict())[1:] for key, verdict in result.verdicts.items()}
    rows = zip(map(text, result.sources), map(text, result.targets), result.keys, strict=True)
    flows = Lines([f'{{"from": {one}, "to": {other}, {tails[key]}' for one, other, key in rows])
    return document(at=result.at, flows=flows, notes=result.notes, assumptions=result.assumptions)


def _cap(cap: JobCap) -> Record:
    streams = [
        {
            "rate": one.rate,
            "limited_by": _limiter(one.limited_by),
            "from": one.source,
            "to": one.target,
            "working": one.working,
            "unknown": one.unknown,
            "export_gap": one.export_gap,
        }
        for one in cap.streams
    ]
    return {
        "name": cap.name,
        "rate": cap.rate,
        "alone": cap.alone,
        "queued": cap.queued,
        "unknown": cap.unknown,
        "streams": [
            r for r, one in zip(streams, cap.streams, strict=True) for _ in range(one.number)
        ],
    }


def predict(result: Prediction) -> str:
    periods = Lines(
        spread(
            {"hours": str(hours), "spans": list(hours.spans()), "jobs": Lines.of(map(_cap, caps))}
        )
        for hours, caps in result.periods
    )
    return document(
        at=result.at,
        worst_case=result.worst_case,
        periods=periods,
        notes=result.notes,
        assumptions=result.assumptions,
    )


def _run(run: Run) -> Record:
    return {
        "job": run.job,
        "start": run.start,
        "finish": run.finish,
        "deadline": run.deadline,
        "missed_deadline": run.missed_deadline,
        "stopped": run.stopped,
        "size": run.size,
        "left": run.left,
        "limited_by": _limiter(run.limited_by),
        "held": [
            {"kind": kind, "name": name, "seconds": s} for (kind, name), s in run.held.items()
        ],
        "queued": run.queued,
        "paused": run.paused,
        "uncapped": run.uncapped,
        "export_gap": run.export_gap,
    }


def forecast(week: Forecast) -> str:
    return document(
        runs=Lines.of(map(_run, week.runs)),
        skipped=Lines.of(one._asdict() for one in week.skipped),
        left_out=Lines.of(one._asdict() for one in week.left_out),
        notes=week.notes,
        assumptions=week.assumptions,
    )


def plan(result: Plan) -> str:
    return document(
        rule=result.rule.name,
        vary=result.vary,
        limit=result.limit,
        runs=Lines.of(map(_run, result.runs)),
        links=Lines.of(one._asdict() for one in result.links),
        obstacles=result.obstacles,
        left_out=Lines.of(one._asdict() for one in result.left_out),
        notes=result.notes,
        assumptions=result.assumptions,
    )


def diagnose(result: Diagnosis) -> str:
    causes = Lines.of(cause._asdict() for cause in result.causes)
    return document(**result._asdict() | {"causes": causes})


def _value(value: Value) -> object:
    return [pool._asdict() for pool in value] if isinstance(value, tuple) else value


def _change(change: Change) -> Record:
    return {
        "kind": change.kind,
        "before": _value(change.before),
        "after": _value(change.after),
        "export_gap": any(change.export_gaps),
        "old_rule": change.old_rule and change.old_rule.name,
        "new_rule": change.new_rule and change.new_rule.name,
        "witness": _witness(change.witness),
        "traffic": [
            {"from": sources.terms(), "to": targets.terms(), "hours": str(hours)}
            for sources, targets, hours in change.traffic
        ],
    }


def diff(result: Difference) -> str:
    return document(**result._asdict() | {"changes": Lines.of(map(_change, result.changes))})


def diff_each(outcomes: Sequence[Outcome[Difference]]) -> str:
    sites = [
        {"site": one.name, "readable": True, "changes": len(one.result.changes)}
        if one.result
        else {"site": one.name, "readable": False, "error": str(one.error)}
        for one in outcomes
    ]
    changes = (
        {"site": one.name} | _change(change)
        for one in outcomes
        for change in (one.result.changes if one.result else ())
    )
    return document(sites=Lines.of(sites), changes=Lines.of(changes))
