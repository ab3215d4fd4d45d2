"""Many flows at once: the rules and the limit of each."""

from collections.abc import Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from ..model import limits
from ..model.directory import End
from ..model.errors import InputError
from ..model.notation import V6_START, address_or_none
from . import assumptions
from .index import bits, mask_of
from .matching import Sides
from .topology import NOT_GIVEN, Topology

_UNKNOWN = -1


class Verdict(NamedTuple):
    rules: tuple[str, ...]
    limit: float | None
    rule: str | None
    """The rule that sets the limit."""
    encrypted: bool | None
    unknown: bool = False
    export_gap: bool = False
    """An exported rule is outside its window, where it may have a limit that we cannot see."""


class FlowMatch(NamedTuple):
    source: str
    target: str
    rules: tuple[str, ...]
    limit: float | None
    rule: str | None
    encrypted: bool | None
    unknown: bool
    export_gap: bool


class Matches(NamedTuple):
    """Kept in columns, and each distinct verdict once, because flows come by the million."""

    sources: Sequence[str]
    targets: Sequence[str]
    keys: list[int]
    verdicts: dict[int, Verdict]
    at: int | None
    notes: list[str]
    assumptions: list[str]

    @property
    def flows(self) -> list[FlowMatch]:
        rows = zip(self.sources, self.targets, self.keys, strict=True)
        return [FlowMatch(source, target, *self.verdicts[key]) for source, target, key in rows]


class UnknownEndError(InputError):
    """An end that cannot be read. `row` is the first flow that has it."""

    row = 0


def default_flows(topology: Topology) -> list[tuple[str, str, bool]]:
    """The jobs' flows, else subnets or hosts pair by pair; each with whether it restores."""
    site = topology.site
    if site.jobs:
        return [
            (route.source.name, route.target.name, job.kind == "restore")
            for job in site.jobs
            for route in topology.routes(job)
        ]
    names = [one.name for one in (site.subnets if site.subnets[1:] else site.hosts)]
    if len(names) < 2:
        raise InputError(
            "there are no flows to match", "Give --flows FILE, or add jobs, subnets or hosts."
        )
    limits.refuse_above(limits.FLOWS, len(names) * (len(names) - 1) // 2, "pairs (give --flows)")
    return [(one, other, False) for one, other in combinations(names, 2)]


def _masks(topology: Topology, sources: Sequence[str], targets: Sequence[str]) -> list[int]:
    matcher, directory = topology.matcher, topology.directory
    known: dict[str, tuple[End, Sides]] = {"?": (NOT_GIVEN, Sides(0, 0, 0, 0))}

    def by_name(row: int) -> int:
        for name in (sources[row], targets[row]):
            if name not in known:
                try:
                    end = directory.place(name)
                except InputError as error:
                    refusal = UnknownEndError(error.cause, error.remedy)
                    refusal.row = row
                    raise refusal from None
                known[name] = end, matcher.sides(end.seen)
        (one, first), (other, second) = known[sources[row]], known[targets[row]]
        if not (one.seen and other.seen):
            return _UNKNOWN
        return 0 if one.same_machine(other) else first.towards(second) | second.towards(first)

    # Addresses that no host owns need no `End`, so they are looked up a column at a time.
    starts, ends = (
        [-1 if at is None or at in directory.owners else at for at in map(address_or_none, names)]
        for names in (sources, targets)
    )
    columns = (
        side.at_each(at) for at in (starts, ends) for side in (matcher.sources, matcher.targets)
    )
    masks = (
        a_source & b_target | a_target & b_source
        if a != b and a >= 0 <= b and (a < V6_START) == (b < V6_START)
        else by_name(row)
        for row, (a, b, a_source, a_target, b_source, b_target) in enumerate(
            zip(starts, ends, *columns, strict=True)
        )
    )
    distinct: dict[int, int] = {}  # A mask is as long as the list of rules, so each is kept once.
    return [distinct.setdefault(mask, mask) for mask in masks]


def match(
    topology: Topology,
    sources: Sequence[str],
    targets: Sequence[str],
    restores: Sequence[int] = (),
    at: int | None = None,
) -> Matches:
    """`restores` are the rows that are restores."""
    matcher = topology.matcher
    rules = matcher.rules
    names = [rule.name for rule in rules]
    lowest = [
        (rule.limit_at(at) or inf) if at is not None else phases[0].limit if phases else inf
        for rule, phases in zip(rules, matcher.phases, strict=True)
    ]
    unseen = mask_of(r.otherwise_unknown and at is not None and at not in r.window for r in rules)
    keys = _masks(topology, sources, targets)
    restore_bit = 1 << len(rules)
    for row in restores:
        keys[row] |= restore_bit
    verdicts = {_UNKNOWN: Verdict((), None, None, None, True)}
    met = 0
    for key in set(keys) - {_UNKNOWN}:
        restore = key >= restore_bit
        mask = key ^ restore_bit if restore else key
        throttling = mask & matcher.restoring if restore else mask
        places = bits(mask)
        best = min(bits(throttling) if restore else places, key=lowest.__getitem__, default=None)
        limit, name = (
            (None, None) if best is None or lowest[best] == inf else (lowest[best], names[best])
        )
        matched, encrypted = tuple(map(names.__getitem__, places)), bool(mask & matcher.encrypting)
        verdicts[key] = Verdict(matched, limit, name, encrypted, False, bool(throttling & unseen))
        met |= mask
    used = matcher.pick(met)
    notes = assumptions.unknown_hours(r for r in used if at is None or at not in r.window)
    notes += assumptions.no_rules(rules)
    return Matches(sources, targets, keys, verdicts, at, notes, assumptions.of_rules(used))
