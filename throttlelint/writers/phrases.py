"""Results in words, for the terminal and the report alike."""

from collections.abc import Iterator

from ..checks.runner import LintResult
from ..engine.forecast import Run
from ..engine.predict import JobCap, Streams
from ..model.site import Rule
from ..model.units import format_both, format_duration, format_rate, format_size
from ..model.week import ALWAYS
from ..model.words import counted, listed

EXPORT_GAP = "no limit shown in the export"
WORST_CASE = "Worst case: all jobs start together."


def limit_words(limit: float | None, unknown: bool = False, export_gap: bool = False) -> str:
    if limit:
        return format_rate(limit)
    return "unknown" if unknown else EXPORT_GAP if export_gap else "no limit"


def throttling_words(rule: Rule) -> str:
    if rule.limit is None:
        return "no throttling"
    if rule.window == ALWAYS:
        return f"{format_rate(rule.limit)} at all hours"
    outside = limit_words(rule.otherwise, export_gap=rule.otherwise_unknown)
    return f"{format_rate(rule.limit)} {rule.window}, otherwise {outside}"


def rule_words(rule: Rule) -> str:
    parts = [f"{rule.source} ↔ {rule.target}", throttling_words(rule)]
    parts += ["restores too"] if rule.restores and rule.limit else []
    return "; ".join([*parts, "encrypted" if rule.encrypt else "not encrypted"])


def tally_words(result: LintResult) -> str:
    tallies = result.tallies()
    counts = [counted(tallies["error"], "error"), counted(tallies["warning"], "warning")]
    return ", ".join([*counts, f"{tallies['info']:,} info"]) if result.findings else "No finding"


def skipped_words(result: LintResult) -> Iterator[tuple[str, str]]:
    """Each reason why checks did not run, with those checks."""
    for reason in dict.fromkeys(one.reason for one in result.skipped):
        yield reason, ", ".join(one.check for one in result.skipped if one.reason == reason)


def cap_words(cap: JobCap) -> str:
    if cap.unknown:
        return "cap unknown"
    if not cap.streams:
        return "waits for a slot"
    if cap.rate is None:
        return EXPORT_GAP if any(one.export_gap for one in cap.streams) else "no cap"
    return format_both(cap.rate)


def alone_words(cap: JobCap) -> str:
    if cap.unknown or cap.alone is None:
        return (
            "" if cap.rate is None and cap.streams else "unknown" if cap.unknown else "no cap shown"
        )
    return format_both(cap.alone)


def stream_words(streams: Streams) -> str:
    rate = f" of {format_rate(streams.rate)}" if streams.rate else ""
    return f"{streams.source} → {streams.target}, {counted(streams.number, 'stream')}{rate}"


def queue_words(cap: JobCap) -> str:
    return (
        f"{counted(cap.queued, 'stream')} queued for a slot of {cap.waits_for}"
        if cap.queued
        else ""
    )


def run_outcome(run: Run) -> str:
    """How long it takes, and whether that will do."""
    if run.finish is None:
        return f"NOT DONE after five weeks, with {format_size(run.left)} left"
    took = format_duration(run.finish - run.start)
    if run.stopped:
        return f"STOPPED by its window after {took}, with {format_size(run.left)} left"
    if run.export_gap and not run.missed_deadline:
        return f"UNKNOWN, at least {took}: it runs in hours for which the export shows no limit"
    if run.uncapped:
        took += " (a stream without a cap counts as taking no time)"
    if run.deadline is None:
        return took
    margin = format_duration(abs(run.finish - run.deadline))
    return f"{took}, LATE by {margin}" if run.missed_deadline else f"{took}, {margin} to spare"


def run_delays(run: Run) -> str:
    held = [f"{limiter} for {format_duration(s)}" for limiter, s in run.held.items() if s > 1e-3]
    waits = {"queued for a slot": run.queued, "outside its window": run.paused}
    told = [f"held by {listed(held, 4)}"] if held else []
    return "; ".join(
        told + [f"{what} for {format_duration(s)}" for what, s in waits.items() if s > 1e-3]
    )
