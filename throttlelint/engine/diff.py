"""What a change of rules does to traffic, exactly, whatever the rules are called.

The address pairs under each rule that differs are cut into cells in which the same rules
match. Each cell's week is then compared, before and after.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ..model.addresses import PRIVATE, AddressSet
from ..model.directory import Directory
from ..model.intervals import Span
from ..model.site import Rule, Site
from ..model.week import Window
from ..model.words import listed
from . import assumptions
from .cells import cells
from .comparison import Comparison, Effect, Kind, Step
from .index import bits
from .matching import Matcher, PairIndex
from .pools import Pools
from .witness import Witness, pick_witness

_MOST_POOLS = 100
_KINDS: tuple[Kind, ...] = ("limit", "encryption", "restore", "sharing")


class Pool(NamedTuple):
    rule: str
    limit: float


Value = float | bool | tuple[Pool, ...] | None


class Traffic(NamedTuple):
    sources: AddressSet
    targets: AddressSet
    hours: Window


class Change(NamedTuple):
    """`before` and `after` are rates, or for encryption flags, or for sharing the pools."""

    kind: Kind
    before: Value
    after: Value
    old_rule: Rule | None
    new_rule: Rule | None
    traffic: list[Traffic]
    witness: Witness
    export_gaps: tuple[bool, bool] = (False, False)
    """For each side without a limit: whether an exported rule may have one that we cannot see."""


class Difference(NamedTuple):
    changes: list[Change]
    notes: list[str]
    assumptions: list[str]


def _witness(directories: Sequence[Directory], traffic: list[Traffic]) -> Witness:
    likeliest = sorted(traffic[:50], key=lambda one: not one.sources & PRIVATE)
    found = (pick_witness(directories, *one[:2], one.hours.first) for one in likeliest)
    # Where hosts own every address, the pair is still true of the rules themselves.
    plain = (pick_witness([], *one[:2], one.hours.first) for one in likeliest)
    return next(filter(None, chain(found, plain)))


def _step_change(
    step: Step, effects: Sequence[Effect], traffic: list[Traffic], witness: Witness
) -> Change:
    sides = [None if place is None else effects[place] for place in step[1:]]
    before, after = (bool(one) if step.kind == "encryption" else one and one.limit for one in sides)
    old_rule, new_rule = (one and one.rule for one in sides)
    return Change(step.kind, before, after, old_rule, new_rule, traffic, witness)


def _sharing_change(
    effect: Effect, beside: Sequence[Effect], shared: Traffic, witness: Witness
) -> Change:
    active = [effect, *(one for one in beside if shared.hours.first in one.window)]
    before, after = (
        tuple(Pool(e.rule.name, e.limit) for e in active if e.new == new) for new in (False, True)
    )
    old_rule, new_rule = (None, effect.rule) if effect.new else (effect.rule, None)
    return Change("sharing", before, after, old_rule, new_rule, [shared], witness)


def _with_export_gaps(change: Change, unseen: Sequence[Matcher]) -> Change:
    before, after = (
        value is None
        and (rules := matcher.throttlers(change.kind == "restore")) != 0
        and any(rules & matcher.between(one.sources, one.targets) for one in change.traffic)
        for value, matcher in zip((change.before, change.after), unseen, strict=True)
    )
    return change._replace(export_gaps=(before, after))


def rule_changes(
    old: Sequence[Rule], new: Sequence[Rule], directories: Sequence[Directory]
) -> list[Change]:
    comparison = Comparison(old, new)
    effects, pools = comparison.effects, Pools(comparison)
    index = PairIndex([(effect.rule.source, effect.rule.target) for effect in effects])
    areas: dict[Step, dict[tuple[AddressSet, int], list[AddressSet]]] = {}
    for sources, row in cells(index, comparison.changed):
        targets: dict[tuple[Step, int], list[Span]] = defaultdict(list)
        for mask, spans in row.items():
            steps, shifted = comparison.steps(mask)
            pools.see(mask, shifted, sources, spans)
            for timed_step in steps:
                targets[timed_step] += spans
        for (step, times), spans in targets.items():
            areas.setdefault(step, {}).setdefault((AddressSet.of(spans), times), []).append(sources)
    changes = []
    for step, area in areas.items():
        traffic = [
            Traffic(AddressSet.union(parts), ys, comparison.hours(times))
            for (ys, times), parts in area.items()
        ]
        changes.append(_step_change(step, effects, traffic, _witness(directories, traffic)))
    for place, near, xs, ys, times in pools.changes():
        other_side = ~comparison.new if effects[place].new else comparison.new
        beside = [effects[n] for n in bits(near & comparison.limiting & other_side, _MOST_POOLS)]
        shared = Traffic(xs, ys, comparison.hours(times))
        changes.append(
            _sharing_change(effects[place], beside, shared, _witness(directories, [shared]))
        )
    changes.sort(key=lambda change: _KINDS.index(change.kind))
    unseen = [Matcher([rule for rule in side if rule.otherwise_unknown]) for side in (old, new)]
    return [_with_export_gaps(change, unseen) for change in changes]


def diff(old: Site, new: Site) -> Difference:
    changes = rule_changes(old.rules, new.rules, [Directory(old), Directory(new)])
    parts = ("split", "quota_mode", "ipv6", "hosts", "repositories", "tenants", "links", "jobs")
    differing = [part for part in parts if getattr(old, part) != getattr(new, part)]
    notes = (
        [f"Only rules are compared, but the sites differ in {listed(differing, 8)} too."]
        if differing
        else []
    )
    if any(rule.otherwise_unknown for rule in old.rules + new.rules):
        notes.append('Exports leave out "Unthrottle to" values, so a change to one is not seen.')
    assumed = [assumptions.POOLS] if any(change.kind == "sharing" for change in changes) else []
    return Difference(changes, notes, assumed)
