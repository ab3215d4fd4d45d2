"""Preparing a change: the limit to set, and the rules to add."""

import os
from collections.abc import Sequence
from dataclasses import replace

from ..engine import generate as generating
from ..engine import plan as planning
from ..engine.presets import PRESETS, Preset
from ..model.addresses import ANY, NOTHING, PUBLIC, WORDS, AddressSet
from ..model.directory import Directory, End, find
from ..model.errors import InputError
from ..model.notation import looks_like_address
from ..model.schedule import parse_deadline, parse_starts
from ..model.site import Rule, Site
from ..model.units import parse_rate, parse_size
from ..model.week import parse_window
from ..readers import values
from ..readers.address_list import read_addresses
from ..readers.build import resolve
from ..readers.files import expand_wildcards
from .arguments import Several, all_or_none, option, optional, several, topology_of
from .caps import job_between


def _side(end: End) -> AddressSet:
    return PUBLIC if end.is_internet else end.seen or ANY


def plan(
    site: Site | None = None,
    *,
    rule: str | None = None,
    vary: planning.Vary = "limit",
    source: str | None = None,
    target: str | None = None,
    size: str | None = None,
    start: str | None = None,
    deadline: str | None = None,
    streams: int = 1,
) -> planning.Plan:
    """The lowest value of a rule's `limit` or `otherwise` at which every deadline is met.

    The options from `source` on describe one more job. A site without rules is given one.
    """
    site = site or Site()
    topology, sides = topology_of(site), (ANY, ANY)
    option("--vary", values.one_of("limit", "otherwise"), vary)
    if size and not (source or target or site.rules or site.links):
        source, target = "10.0.0.1", "internet"  # With nothing to match, any two ends will do.
    if all_or_none(from_=source, to=target, size=size, start=start, deadline=deadline):
        taken = {job.name.casefold() for job in site.jobs}
        name = next(one for n in range(len(taken) + 1) if (one := "new " * n + "job") not in taken)
        job = replace(
            job_between(topology, name, str(source), str(target), streams),
            size=option("--size", parse_size, str(size)),
            start=option("--start", parse_starts, str(start)),
            deadline=option("--deadline", parse_deadline, str(deadline)),
        )
        route = topology.routes(job)[0]
        site, sides = (
            replace(site, jobs=(*site.jobs, job)),
            (_side(route.source), _side(route.target)),
        )
    if not site.rules:
        site = replace(site, rules=(Rule(rule or "New rule", *sides),))
    rules = site.rules
    varied = optional("--rule", lambda name: find(name, rules, "rule"), rule)
    return planning.plan(site, varied or planning.default_rule(site), vary)


def address_files(given: Several) -> list[str]:
    """Those values of `--target` or `--exclude` that name files."""
    names = [one for one in several(given) if not looks_like_address(one) and one not in WORDS]
    return [path for path in expand_wildcards(names) if path == "-" or os.path.isfile(path)]  # noqa: PTH113


def _addresses(
    name: str, given: Several, site: Site, services: Sequence[str] = (), regions: Sequence[str] = ()
) -> AddressSet | None:
    directory, parts = Directory(site), []

    def written(text: str) -> AddressSet:
        if text.lower().endswith((".txt", ".csv", ".json", ".xlsx")):
            return read_addresses(text)
        return resolve(values.address_set(text), directory)

    for one in several(given):
        listed = [read_addresses(path, services, regions) for path in address_files(one)]
        parts += listed or [option(name, written, one)]
    return AddressSet.union(parts) if parts[1:] else next(iter(parts), None)


def generate(
    site: Site | None = None,
    *,
    source: Several = (),
    limit: str | None = None,
    window: str | None = None,
    name: str | None = None,
    replace: str | None = None,
    preset: Preset = "local",
    exclude: Several = (),
    target: Several = (),
    services: Several = (),
    regions: Several = (),
    max_rules: int | None = None,
) -> generating.Generated:
    """Explicit ranges, and rules for them, that cover `target` or else the non-private space.

    `source`, `target` and `exclude` take address sets or files. `services` and `regions` filter
    a cloud's prefix list in `target`.
    """
    site = site or Site()
    site.require_readable_rules()
    rules, filters, target = site.rules, (several(services), several(regions)), several(target)
    if any(filters) and not address_files(target):
        raise InputError("--service and --region filter a prefix list", "Give it with --target.")
    option("--preset", values.one_of(*PRESETS), preset)
    wanted = generating.Wanted(
        source=_addresses("--source", source, site),
        target=_addresses("--target", target, site, *filters),
        exclude=_addresses("--exclude", exclude, site) or NOTHING,
        preset=preset,
        limit=optional("--limit", parse_rate, limit),
        window=optional("--window", parse_window, window),
        name=optional("--name", values.name, name),
        max_rules=None
        if max_rules is None
        else option("--max-rules", values.count, str(max_rules)),
        replace=optional("--replace", lambda one: find(one, rules, "rule"), replace),
    )
    return generating.generate(site, wanted)
