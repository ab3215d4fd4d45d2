"""Questions about speed: which rules apply, what a job gets, and why it was slow."""

import os
from collections.abc import Iterable

from ..engine import diagnose as diagnosing
from ..engine import explain as explaining
from ..engine import flows as matching
from ..engine import forecast as forecasting
from ..engine import predict as predicting
from ..engine.topology import Topology
from ..model import limits
from ..model.directory import find
from ..model.errors import InputError, Origin
from ..model.site import Job, Site, Split
from ..model.units import parse_duration, parse_rate_range, parse_size
from ..readers import values
from ..readers.files import PathLike
from ..readers.flows import read_flows
from .arguments import Several, all_or_none, moment, option, optional, several, topology_of


def explain(
    site: Site, source: str, target: str, *, restore: bool = False
) -> explaining.Explanation:
    """The rules that meet one flow, those that just miss, and its limit through the week."""
    topology = topology_of(site)
    place = topology.directory.place
    ends = option("--from", place, source), option("--to", place, target)
    return explaining.explain(topology, *ends, restore)


def match(
    site: Site, flows: PathLike | Iterable[tuple[str, str]] | None = None, *, at: str | None = None
) -> matching.Matches:
    """The rules and the limit of many flows: pairs of ends, a table of them, or the site's own."""
    topology, when = topology_of(site), moment(at)
    if isinstance(flows, str | os.PathLike):
        table = read_flows(os.fspath(flows))
        try:
            return matching.match(topology, table.sources, table.targets, (), when)
        except matching.UnknownEndError as error:
            raise error.at(table.origin._replace(line=table.lines[error.row])) from None
    own = matching.default_flows(topology) if flows is None else []
    pairs = [flow[:2] for flow in own] if flows is None else list(flows)
    restores = [row for row, flow in enumerate(own) if flow[2]]
    sources, targets = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return matching.match(topology, sources, targets, restores, when)


def job_between(topology: Topology, name: str, source: str, target: str, streams: int) -> Job:
    """A job that options describe."""
    option("--from", topology.directory.end, source)
    option("--to", topology.directory.end, target)
    count = option("--streams", values.streams, str(streams))
    return Job(name, (source,), (target,), streams=count, origin=Origin("--from"))


def _chosen_jobs(topology: Topology, names: list[str], running_at: int | None) -> list[Job]:
    jobs = list(topology.site.jobs)
    if not jobs:
        raise InputError("the inputs hold no job", "Give --from and --to, or add a list of jobs.")
    chosen = {option("--job", lambda one: find(one, jobs, "job"), name).name for name in names}
    if running_at is not None:
        week = forecasting.forecast(topology)
        forecasting.require_runs(week)
        jobs = forecasting.running_at(topology, week, running_at)
    return [job for job in jobs if not chosen or job.name in chosen]


def predict(
    site: Site,
    *,
    at: str | None = None,
    jobs: Several = (),
    scheduled: bool = False,
    split: Split | None = None,
    source: str | None = None,
    target: str | None = None,
    streams: int = 1,
    concurrent: int = 1,
) -> predicting.Prediction:
    """The cap of every job and stream when they all start together.

    The jobs are the site's, those named, or those `scheduled` at a moment; or else `concurrent`
    jobs of `streams` each from `source` to `target`.
    """
    topology, when, names = topology_of(site, split), moment(at), several(jobs)
    if all_or_none(from_=source, to=target):
        if names or scheduled:
            raise InputError(
                "--from and --to stand in place of the site's jobs",
                "Leave them out, or leave out --job and --scheduled.",
            )
        count = option("--concurrent", values.count, str(concurrent))
        limits.refuse_above(limits.JOB_STREAMS, count, "jobs", Origin("--concurrent"))
        titles = [f"job {number}" for number in range(1, count + 1)] if count > 1 else ["job"]
        made = [job_between(topology, title, str(source), str(target), streams) for title in titles]
        return predicting.predict(topology, made, when, False)
    if (streams, concurrent) != (1, 1):
        raise InputError("--streams and --concurrent describe a job", "Add --from and --to.")
    if scheduled and when is None:
        raise InputError("--scheduled needs a moment", 'Add one, as in --at "tue 22:00".')
    chosen = _chosen_jobs(topology, names, when if scheduled else None)
    return predicting.predict(topology, chosen, when, len(chosen) > 1 and not (names or scheduled))


def forecast(site: Site, *, split: Split | None = None) -> forecasting.Forecast:
    """When each run of the week finishes, and what holds it back."""
    if not site.jobs:
        raise InputError("the inputs hold no job", "Add jobs with from, to, size and start.")
    return forecasting.forecast(topology_of(site, split))


def diagnose(
    site: Site,
    *,
    rate: str | None = None,
    transferred: str | None = None,
    duration: str | None = None,
    source: str | None = None,
    target: str | None = None,
    streams: int = 1,
    at: str | None = None,
) -> diagnosing.Diagnosis:
    """The limits that explain a job's transferred rate, or the logs that `load` read."""
    topology, route = topology_of(site), None
    observed = optional("--rate", parse_rate_range, rate)
    if all_or_none(transferred=transferred, duration=duration):
        if observed:
            raise InputError("the rate is given twice", "Leave out --rate or --transferred.")
        size = option("--transferred", parse_size, str(transferred))
        mean = size / option("--duration", parse_duration, str(duration))
        observed = mean, mean
    if all_or_none(from_=source, to=target):
        route = topology.routes(job_between(topology, "", str(source), str(target), 1))[0]
    count = option("--streams", values.streams, str(streams))
    return diagnosing.diagnose(topology, route, observed, count, moment(at))
