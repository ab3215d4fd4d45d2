"""Which limit explains an observed rate, or what the logs show."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from ..model.errors import InputError
from ..model.logs import Clue
from ..model.units import format_both, format_rate
from ..model.week import ALWAYS
from ..model.words import counted, listed
from . import assumptions
from .suspects import CauseKind, Suspect, suspects
from .topology import QUOTA, Route, Topology

RateRange = tuple[float, float]

_LEAST, _MOST, _MOST_OF_QUOTA = 0.85, 1.05, 1.5
_USUAL_SHARERS = 8
_MOST_LOGGED_RATES = 20
_HANDED_TO_MOVER = ("rule", "misdetected-address", "repository", "tenant", "job")


class Cause(NamedTuple):
    kind: CauseKind
    name: str | None
    sharers: int
    expected_rate: float
    working: str
    evidence: list[str]
    next_step: str


class Diagnosis(NamedTuple):
    observed: RateRange | None
    causes: list[Cause]
    notes: list[str]
    assumptions: list[str]


class _Fit(NamedTuple):
    suspect: Suspect
    sharers: int
    scale: float
    """1, or the number of streams (for a limit on each), or one over it (for one stream's rate)."""

    @property
    def rate(self) -> float:
        return self.suspect.limit / self.sharers * self.scale

    def holds(self, observed: RateRange) -> bool:
        most = _MOST_OF_QUOTA if self.suspect.kind == "quota" else _MOST
        return observed[0] <= most * self.rate * (1 + 1e-9) and _LEAST * self.rate <= observed[
            1
        ] * (1 + 1e-9)

    def working(self) -> str:
        suspect = self.suspect
        text = "512 MiB every 15 s" if suspect.kind == "quota" else format_rate(suspect.limit)
        text += f" ({suspect.window})" * (suspect.window != ALWAYS)
        text += f" ÷ {self.sharers} sharers" * (self.sharers > 1)
        if self.scale != 1:
            text += (
                f" × {self.scale:g} streams" if self.scale > 1 else f" ÷ {1 / self.scale:g} streams"
            )
        return f"{text} = {format_both(self.rate)}"


def _fits(suspect: Suspect, observed: RateRange, streams: int) -> Iterator[_Fit]:
    for scale in dict.fromkeys(
        (1, streams if suspect.kind in ("quota", "source") else 1 / streams)
    ):
        fewest = max(ceil(_LEAST * suspect.limit * scale / observed[1] - 1e-9), 1)
        most = 1 if suspect.jobs is None else max(_USUAL_SHARERS, suspect.jobs)
        if fewest <= most and (fit := _Fit(suspect, fewest, scale)).holds(observed):
            yield fit


def _logged_rate(clue: Clue) -> RateRange:
    """The log counts kilobytes, of 1000 or of 1024 bytes."""
    return int(clue.value) * 1000.0, int(clue.value) * 1024.0


class _Logs:
    def __init__(self, clues: Sequence[Clue]) -> None:
        rates = [clue for clue in clues if clue.kind == "bandwidth" and int(clue.value)]
        self.rates = sorted(rates, key=lambda clue: -clue.times)[:_MOST_LOGGED_RATES]
        waits = sum(clue.times for clue in clues if clue.kind == "quota-wait")
        self.quota = [clue for clue in clues if clue.kind.startswith("quota")] if waits > 1 else []
        blamed = [clue for clue in clues if clue.kind == "bottleneck"]
        self.throttling = [clue for clue in blamed if clue.value.lower() == "throttling"]
        self.weak = [clue for clue in blamed if clue not in self.throttling]
        self.weak += [clue for clue in clues if clue.kind == "load"]

    def behind(self, fit: _Fit) -> list[Clue]:
        kind = fit.suspect.kind
        if kind == "quota":
            return self.quota
        rates = [
            clue
            for clue in self.rates
            if kind in _HANDED_TO_MOVER and fit.holds(_logged_rate(clue))
        ]
        return rates + self.throttling * (kind in ("rule", "misdetected-address", "repository"))


def _candidates(
    found: list[Suspect], logs: _Logs, observed: RateRange | None, streams: int
) -> list[_Fit]:
    if observed:
        fits = [fit for suspect in found for fit in _fits(suspect, observed, streams)]
    else:
        handed = [suspect for suspect in found if suspect.kind in _HANDED_TO_MOVER]
        fits = [
            f for s in handed for clue in logs.rates for f in _fits(s, _logged_rate(clue), streams)
        ]
        if logs.throttling and not logs.rates:
            fits = [_Fit(s, 1, 1) for s in handed if s.kind not in ("tenant", "job")]
    if logs.quota and not any(fit.suspect.kind == "quota" for fit in fits):
        quota = next((s for s in found if s.kind == "quota"), Suspect("quota", "", QUOTA, None))
        # The log proves the quota; the rate then shows how many streams it held.
        counts = range(1, _USUAL_SHARERS + 1) if observed and streams == 1 else [streams]
        tried = (_Fit(quota, 1, count) for count in counts)
        fits += [fit for fit in tried if not observed or fit.holds(observed)][-1:]
    return fits


def _cause(fit: _Fit, clues: list[Clue], observed: RateRange | None) -> Cause:
    suspect = fit.suspect
    evidence = list(map(str, clues[:5]))
    if observed:
        shares = dict.fromkeys(f"{rate / fit.rate:.0%}" for rate in observed)
        evidence.append(f"The observed rate is {' to '.join(shares)} of that.")
    if suspect.evidence and not (suspect.kind == "quota" and clues):
        evidence.append(suspect.evidence)
    if fit.sharers > 1 and suspect.jobs is not None:
        if fit.sharers <= suspect.jobs:
            evidence.append(f"The site has {counted(suspect.jobs, 'job')} to share it.")
        else:
            evidence.append(f"Check that {fit.sharers} jobs or streams were running at the time.")
    return Cause(
        suspect.kind,
        suspect.name or None,
        fit.sharers,
        fit.rate,
        fit.working(),
        evidence,
        suspect.next_step,
    )


def _notes(topology: Topology, route: Route | None, logs: _Logs, cited: set[Clue]) -> Iterator[str]:
    for clue in [clue for clue in logs.rates if clue not in cited][:3]:
        yield (
            f"The data mover was handed a limit of about {format_both(_logged_rate(clue)[0])}, "
            f"which no cause above accounts for ({clue.origin}). Something does throttle it."
        )
    if logs.quota and cited.isdisjoint(logs.quota):
        yield (
            "The log shows waits for the quota, which does not fit this rate "
            f"({logs.quota[0].origin}). Give --streams."
        )
    if logs.throttling and not cited:
        yield (
            "Veeam blames throttling, by a rule or a repository limit "
            f"({logs.throttling[0].origin})."
        )
    if logs.weak:
        yield (
            f"Weak evidence, since Veeam has blamed Source, Network and Target for limits too: "
            f"{listed([clue.origin.quote.rpartition('] ')[2] for clue in logs.weak], 2)}."
        )
    if not topology.site.rules:
        yield "No rules were given, so none could be tried. Add the export of the traffic rules."
    elif not route:
        yield "Give --from and --to to learn whether a rule ought to match at all."
    if route and route.unknown:
        yield f"The path is not fully known: {route.unknown}."
    yield from assumptions.unknown_hours(topology.site.rules)


def diagnose(
    topology: Topology,
    route: Route | None,
    observed: RateRange | None,
    streams: int,
    at: int | None,
) -> Diagnosis:
    clues = topology.site.clues
    if observed is None and not clues:
        raise InputError(
            "there is nothing to diagnose"
            + ("" if clues is None else ": the logs say nothing about speed"),
            "Give the rate that the job transferred, with --rate or with --transferred and "
            "--duration (not the console's Processing rate), or give the data mover's log.",
        )
    logs = _Logs(clues or ())
    found = [suspect for suspect in suspects(topology, route) if at is None or at in suspect.window]

    def rank(fit: _Fit) -> tuple[object, ...]:
        suspect, behind = fit.suspect, logs.behind(fit)
        timely = all(clue.moment is None or clue.moment in suspect.window for clue in behind)
        borne_out = fit.sharers <= max(suspect.jobs or 1, 1)
        return (
            not behind,
            not suspect.on_path,
            not borne_out,
            not timely,
            fit.sharers,
            fit.scale != 1,
        )

    best: dict[tuple[str, str], _Fit] = {}
    for fit in sorted(_candidates(found, logs, observed, streams), key=rank):
        best.setdefault(fit.suspect[:2], fit)
    causes = [_cause(fit, logs.behind(fit), observed) for fit in best.values()]
    cited = {clue for fit in best.values() for clue in logs.behind(fit)}
    assumed = ["the log's Kbps counts kilobytes"] if logs.rates else []
    if any(cause.kind in ("rule", "misdetected-address") for cause in causes):
        assumed += assumptions.of_rules([rule for rule in topology.site.rules if rule.limit])
    if (
        topology.site.quota_mode is None
        and not logs.quota
        and any(c.kind == "quota" for c in causes)
    ):
        assumed.append(assumptions.QUOTA_MODE)
    return Diagnosis(observed, causes, list(_notes(topology, route, logs, cited)), assumed)
