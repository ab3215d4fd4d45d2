"""`explain`, `match`, `predict` and `diagnose` as text."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_uppercase

from ..engine.diagnose import Diagnosis
from ..engine.explain import Explanation, describe
from ..engine.flows import Matches
from ..engine.matching import Stretch
from ..engine.predict import JobCap, Prediction
from ..model.intervals import Span
from ..model.units import format_both
from ..model.week import ALWAYS, DAY, DAYS, HOUR, Window, format_moment
from ..model.words import counted
from . import phrases
from .page import Page


def _stretch_words(stretch: Stretch, export_gap: bool) -> str:
    if stretch.limit is None:
        return phrases.limit_words(None, export_gap=export_gap)
    return f'{format_both(stretch.limit)}, by rule "{stretch.rule}"'


def _week_grid(page: Page, timeline: Sequence[Stretch], export_gap: bool) -> None:
    """A letter for each limit, lowest first; a small one where it holds for part of the hour."""
    spans: dict[Stretch, list[Span]] = defaultdict(list)
    for stretch in sorted(timeline, key=lambda one: (one.limit is None, one.limit)):
        spans[stretch._replace(start=0, end=0)].append((stretch.start, stretch.end))
    legend = [
        (
            ascii_uppercase[min(n, 25)] if kind.limit else "?" if export_gap else ".",
            kind,
            Window.of(parts),
        )
        for n, (kind, parts) in enumerate(spans.items())
    ]

    def cell(start: int) -> str:
        mark, _, hours = next(one for one in legend if one[2].meets(start, start + HOUR))
        return mark if Window((start, start + HOUR)) <= hours else mark.lower()

    page.line("     " + "".join(f"{hour:02}".ljust(6) for hour in range(0, 24, 3)).rstrip(), "dim")
    for number, day in enumerate(DAYS):
        page.line(f"{day}  " + " ".join(map(cell, range(number * DAY, (number + 1) * DAY, HOUR))))
    page.gap()
    for mark, kind, hours in legend:
        page.say(f"{_stretch_words(kind, export_gap)}: {hours}", label=f"{mark} ", style="bold")


def explain(page: Page, result: Explanation, at: int | None = None) -> None:
    ends = " → ".join(describe(end, end.seen) for end in (result.source, result.target))
    lowest = min(result.timeline, key=lambda one: (one.limit is None, one.limit))
    if at is not None:
        lowest = next(one for one in result.timeline if one.start <= at < one.end)
    answer = "unknown" if result.unknown else _stretch_words(lowest, result.export_gap)
    if at is not None:
        answer = f"on {format_moment(at)}, {answer}"
    elif result.timeline[1:]:
        answer = f"at its lowest, {answer}"
    page.say(answer, label=ends + " (restore)" * result.restore + ":", style="bold")
    if not result.unknown:
        matches = (
            "No rule matches"
            if not result.hits
            else f"It meets {counted(len(result.hits), 'rule')}"
        )
        page.say(f"{matches}. {'A' if result.encrypted else 'No'} rule encrypts it.")
    for rule, in_source, in_target, partial in result.hits:
        page.gap()
        page.say(phrases.rule_words(rule), label=f'Rule "{rule.name}":', style="bold")
        page.say(f"{in_source} is in its source, and {in_target} in its target ({rule.origin}).", 2)
        if partial:
            page.say("It covers only those addresses, not the whole network.", 2)
        if result.restore and rule.limit and not rule.restores:
            page.say("It does not throttle restores.", 2)
    page.gap()
    if result.near_misses:
        page.line("Near misses:", "bold")
    for miss in result.near_misses:
        page.say(f"{miss.reason}.", 2, f'"{miss.rule.name}":')
    if not result.unknown:
        page.gap()
        _week_grid(page, result.timeline, result.export_gap)
    page.footer(result.notes, result.assumptions)


def match(page: Page, result: Matches) -> None:
    cells = {
        key: (phrases.limit_words(one.limit, one.unknown, one.export_gap), ", ".join(one.rules))
        for key, one in result.verdicts.items()
    }
    limit = "lowest limit" if result.at is None else f"limit on {format_moment(result.at)}"
    rows = zip(result.sources, result.targets, result.keys, strict=True)
    page.table(
        ["from", "to", limit, "rules"], [(one, other, *cells[key]) for one, other, key in rows]
    )
    page.footer(result.notes, result.assumptions)


def _cap(page: Page, cap: JobCap, several: bool) -> None:
    words, alone = phrases.cap_words(cap), phrases.alone_words(cap)
    if several and alone and not cap.unknown:
        words += "; the same alone" if alone == words else f"; alone, {alone}"
    page.say(words, label=f"{cap.name}:", style="bold")
    for streams in cap.streams:
        page.say(phrases.stream_words(streams), 2)
        if streams.working:
            page.say(streams.working, 2)
    if cap.queued:
        page.say(phrases.queue_words(cap), 2)


def predict(page: Page, result: Prediction) -> None:
    if result.worst_case:
        page.say(phrases.WORST_CASE)
    for period in result.periods:
        page.gap()
        if result.at is not None:
            page.line(f"On {format_moment(result.at)}", "info")
        else:
            page.say(
                "At all hours" if period.hours == ALWAYS else f"In the hours {period.hours}",
                style="info",
            )
        for cap in period.jobs:
            _cap(page, cap, len(period.jobs) > 1)
        if not period.jobs:
            page.say("No such job is running then.")
    page.footer(result.notes, result.assumptions)


_TITLES = {
    "misdetected-address": 'A misdetected address: rule "{}" throttles a flow that it ought not to',
    "quota": "The storage quota, which holds each stream of a tenant",
    "rule": 'Rule "{}"',
    "repository": 'The limit of repository "{}"',
    "tenant": 'The limit of tenant "{}"',
    "job": 'The own limit of job "{}"',
    "source": 'The source of job "{}"',
    "link": 'Link "{}"',
    "host": 'The throughput of host "{}"',
}


def diagnose(page: Page, result: Diagnosis) -> None:
    if result.observed:
        rates = " to ".join(map(format_both, dict.fromkeys(result.observed)))
        page.say(
            f"{rates}, taken as transferred (not the console's Processing rate).", label="Observed:"
        )
        page.gap()
    if not result.causes:
        page.say("No configured limit explains it.", style="bold")
        page.say(
            "Look at the disks, the processors, and limits in the network that Veeam does not set."
        )
    for rank, cause in enumerate(result.causes, 1):
        page.say(f"{rank}. {_TITLES[cause.kind].format(cause.name)}", style="bold")
        page.say(cause.working, 3)
        for evidence in cause.evidence:
            page.say(evidence, 3, "-")
        page.say(cause.next_step, 3, "Next:", "bold")
        page.gap()
    page.footer(result.notes, result.assumptions)
