"""Many sites in one call, on all cores. A site that cannot be read stops no other."""

import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from ..checks.audit import Audit
from ..checks.runner import LintResult, run_checks
from ..engine.diff import Difference
from ..model.errors import InputError, Origin
from ..model.outcome import Outcome
from ..model.site import Site
from ..readers.baseline import Accepted, read_baseline
from ..readers.files import PathLike, expand_wildcards, find_sources
from ..readers.sites import find_sites
from .arguments import Several
from .auditing import audited_page, check_ids, diff
from .loading import load

T = TypeVar("T")

SiteProgress = Callable[[int, int], None]
"""Told how many sites are done, and how many there are."""

_WORTH_PROCESSES = 8


class _Policy(NamedTuple):
    """What every site is given."""

    inputs: Sequence[PathLike]
    otherwise: Mapping[str, str] | None

    def load(self, name: str, path: str) -> Site:
        site = load(path, *self.inputs, otherwise=self.otherwise)
        shared = {source.path for source in find_sources(self.inputs)}
        if not _has_own_entries(site, shared):
            load(path)  # The policy alone must not make an empty site pass.
        ignore = tuple(replace(one, shared=one.origin.file in shared) for one in site.ignore)
        return replace(site, name=name, ignore=ignore)


def _has_own_entries(site: Site, shared: set[str]) -> bool:
    entries = (*site.rules, *site.broken_rules, *site.hosts, *site.subnets, *site.jobs)
    return any(entry.origin.file not in shared for entry in entries)


def _attempt(name: str, work: Callable[[], T]) -> Outcome[T]:
    try:
        return Outcome(name, work())
    except InputError as error:
        return Outcome(name, None, error)


def _run(
    tasks: Mapping[str, Callable[[], T]], progress: SiteProgress | None
) -> Iterator[Outcome[T]]:
    from concurrent.futures import ProcessPoolExecutor

    cores = min(os.cpu_count() or 1, 61)  # Windows waits on no more processes than that.
    pool = None
    if cores > 1 and len(tasks) >= _WORTH_PROCESSES:
        # Ctrl-C reaches every process. The others should end at once, with no traceback.
        pool = ProcessPoolExecutor(cores, None, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    each = partial(pool.map, chunksize=1 + len(tasks) // cores // 32) if pool else map
    try:
        for done, outcome in enumerate(each(_attempt, tasks, tasks.values()), 1):
            if progress:
                progress(done, len(tasks))
            yield outcome
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _lint(
    policy: _Policy, name: str, path: str, chosen: list[list[str]], accepted: list[Accepted]
) -> LintResult:
    return run_checks(Audit(policy.load(name, path)), chosen[0], chosen[1], accepted)


def lint_each(
    *inputs: PathLike,
    shared: Sequence[PathLike] = (),
    otherwise: Mapping[str, str] | None = None,
    select: Several = (),
    ignore: Several = (),
    baseline: PathLike | None = None,
    besides: Sequence[PathLike] = (),
    progress: SiteProgress | None = None,
) -> list[Outcome[LintResult]]:
    """Lint each input, or each child of a lone folder, with the `shared` inputs. Worst first."""
    chosen = [check_ids("--select", select), check_ids("--ignore", ignore)]
    accepted = read_baseline(os.fspath(baseline)).by_site() if baseline else {}
    sites = find_sites(inputs, [*shared, *besides, *filter(None, [baseline])])
    policy = _Policy(shared, otherwise)
    tasks = {
        name: partial(_lint, policy, name, path, chosen, accepted.get(name.casefold(), []))
        for name, path in sites.items()
    }
    return worst_first(list(_run(tasks, progress)))


def worst_first(outcomes: Sequence[Outcome[LintResult]]) -> list[Outcome[LintResult]]:
    def badness(outcome: Outcome[LintResult]) -> list[int]:
        return [0, *outcome.result.tallies().values()] if outcome.result else [1]

    return sorted(outcomes, key=badness, reverse=True)


def _diff(policy: _Policy, name: str, old: str | None, new: str | None) -> Difference:
    if old is None or new is None:
        side = "old" if old is None else "new"
        remedy = "Give it the same name on both sides."
        raise InputError(f"the {side} side has no such site", remedy, Origin(old or new or ""))
    return diff(policy.load(name, old), policy.load(name, new))


def diff_each(
    old: PathLike,
    new: PathLike,
    *,
    shared: Sequence[PathLike] = (),
    otherwise: Mapping[str, str] | None = None,
    progress: SiteProgress | None = None,
) -> list[Outcome[Difference]]:
    """Compare the children of two folders, paired by name. Most changes first."""
    sides = [find_sites([side], shared) for side in (old, new)]
    before, after = ({name.casefold(): path for name, path in side.items()} for side in sides)
    names = {name.casefold(): name for side in sides for name in side}
    policy = _Policy(shared, otherwise)
    tasks = {
        name: partial(_diff, policy, name, before.get(key), after.get(key))
        for key, name in names.items()
    }
    outcomes = _run(tasks, progress)
    return sorted(
        outcomes, key=lambda one: -len(one.result.changes) if one.result else -float("inf")
    )


def _report(policy: _Policy, name: str, path: str) -> tuple[str, LintResult]:
    return audited_page(policy.load(name, path))


def report_each(
    *inputs: PathLike,
    folder: PathLike,
    shared: Sequence[PathLike] = (),
    otherwise: Mapping[str, str] | None = None,
    progress: SiteProgress | None = None,
) -> list[Outcome[LintResult]]:
    """Write a page for each site into a folder, with `index.html` and `summary.xlsx`."""
    from ..writers import fleet
    from ..writers.files import make_folder, write_file

    sites, policy = find_sites(inputs, [*shared, folder]), _Policy(shared, otherwise)
    pages = fleet.page_names(list(sites))
    into = make_folder(folder)
    tasks = {name: partial(_report, policy, name, path) for name, path in sites.items()}
    given = [*sites.values(), *expand_wildcards(shared)]
    like_pages = [path for path in given if path.lower().endswith(".html")]
    outcomes: list[Outcome[LintResult]] = []
    for one in _run(tasks, progress):
        # The page of a site that has become unreadable must not go on showing the old verdict.
        page, result = one.result or (fleet.unreadable_page(one.name, one.error), None)
        own = result.site.files if result else ()
        write_file(into / pages[one.name], page.encode(), [*like_pages, *own])
        outcomes.append(Outcome(one.name, result, one.error))
    outcomes = worst_first(outcomes)
    read = [*given, *(f for one in outcomes if one.result for f in one.result.site.files)]
    write_file(into / "index.html", fleet.index_page(outcomes, pages).encode(), read)
    write_file(into / "summary.xlsx", fleet.summary_workbook(outcomes), read)
    return outcomes
