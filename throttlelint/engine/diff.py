"""What a change of rules does to traffic, exactly, whatever the rules are called.

The address pairs under each rule that differs are cut into cells in which the same rules
match. Each cell's week is then compared, before and after.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain
from operator import and_
from typing import Literal, NamedTuple

from ..model.addresses import PRIVATE, AddressSet
from ..model.directory import Directory
from ..model.intervals import Span
from ..model.site import Rule, Site
from ..model.week import ALWAYS, Window
from ..model.words import listed
from . import assumptions
from .cells import cells
from .coverage import Coverage, pairs_key
from .index import bits, mask_of
from .matching import Matcher, PairIndex, window_edges
from .witness import Witness, pick_witness

Kind = Literal["limit", "encryption", "restore", "sharing"]
Value = float | bool | tuple[str, ...] | None
_KINDS: tuple[Kind, ...] = ("limit", "encryption", "restore", "sharing")


class Traffic(NamedTuple):
    sources: AddressSet
    targets: AddressSet
    hours: Window


class Change(NamedTuple):
    """`before` and `after` are rates, or for encryption flags, or for sharing names of rules."""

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


class _Effect(NamedTuple):
    """One limit of one rule or, with a limit of 0, its encryption."""

    limit: float
    rule: Rule
    window: Window
    new: bool

    def key(self) -> object:
        return pairs_key(self.rule), self.limit, self.window, self.limit and self.rule.restores


class _Step(NamedTuple):
    """A change of one kind, by the places of the effects that hold before and after."""

    kind: Kind
    before: int | None
    after: int | None


def _unshadowed(rules: Sequence[Rule]) -> list[Rule]:
    shadows = Coverage(Matcher(rules)).shadows()
    return [rule for place, rule in enumerate(rules) if place not in shadows]


def _effects(rules: Sequence[Rule], new: bool) -> Iterator[_Effect]:
    for rule in _unshadowed([rule for rule in rules if rule.limit]):
        for window, limit in rule.phases():
            yield _Effect(limit, rule, window, new)
    # Seen as equal limits, encryption is needless in just the way that throttling is.
    alike = [Rule(r.name, r.source, r.target, 1, origin=r.origin) for r in rules if r.encrypt]
    for rule in _unshadowed(alike):
        yield _Effect(0, rule, ALWAYS, new)


class _Comparison:
    """Times are masks over the stretches between `edges`; other masks are over `effects`."""

    def __init__(self, old: Sequence[Rule], new: Sequence[Rule]) -> None:
        # With the lowest limit last, a mask's top bit is the effect that wins.
        self.effects = effects = sorted(
            [*_effects(old, False), *_effects(new, True)], key=lambda e: -e.limit
        )
        self.edges = window_edges(effect.rule for effect in effects)
        self.week = (1 << len(self.edges) - 1) - 1
        windows = {effect.window for effect in effects}
        times = {window: mask_of(edge in window for edge in self.edges[:-1]) for window in windows}
        self.times = [times[effect.window] for effect in effects]
        keys = [effect.key() for effect in effects]
        present = {(key, effect.new) for key, effect in zip(keys, effects, strict=True)}
        self.changed = mask_of(
            (k, not e.new) not in present for k, e in zip(keys, effects, strict=True)
        )
        self.new = mask_of(effect.new for effect in effects)
        self.limiting = mask_of(effect.limit for effect in effects)
        self.restoring = mask_of(effect.limit and effect.rule.restores for effect in effects)
        self._weeks: dict[int, list[tuple[int | None, int]]] = {}

    def hours(self, times: int) -> Window:
        return Window.of((self.edges[n], self.edges[n + 1]) for n in bits(times))

    def limit(self, place: int | None) -> float | None:
        return None if place is None else self.effects[place].limit

    def _week(self, mask: int) -> list[tuple[int | None, int]]:
        """The effect that wins at each time."""
        if mask not in self._weeks:
            week = self._weeks[mask] = []
            rest = self.week
            while mask and rest:
                place = mask.bit_length() - 1
                mask ^= 1 << place
                if won := rest & self.times[place]:
                    week.append((place, won))
                    rest ^= won
            week += [(None, rest)] if rest else []
            return week
        return self._weeks[mask]

    def _shifts(self, mask: int) -> list[tuple[int | None, int | None, int]]:
        after = mask & self.new
        return [
            (old, new, both)
            for old, old_times in self._week(mask ^ after)
            for new, new_times in self._week(after)
            if (both := old_times & new_times) and self.limit(old) != self.limit(new)
        ]

    def steps(self, mask: int) -> tuple[list[tuple[_Step, int]], tuple[int, int]]:
        """A cell's changes with their times; and when its backups, and its restores, change."""
        limits = self._shifts(mask & self.limiting)
        restores = self._shifts(mask & self.restoring) if self.restoring else []
        found = [(_Step("limit", old, new), times) for old, new, times in limits]
        for old, new, times in restores:
            # Restores that are throttled like backups, before and after, are handled as ever.
            for backup_old, backup_new, backup_times in limits:
                alike = self.limit(old) == self.limit(backup_old) and self.limit(new) == self.limit(
                    backup_new
                )
                if alike and None not in (old, new):
                    times &= ~backup_times
            found += [(_Step("restore", old, new), times)] if times else []
        if encrypting := mask ^ (mask & self.limiting):
            after = encrypting & self.new
            if not after or after == encrypting:
                place = encrypting.bit_length() - 1
                step = (
                    _Step("encryption", None, place) if after else _Step("encryption", place, None)
                )
                found.append((step, self.week))
        return found, (sum(one[2] for one in limits), sum(one[2] for one in restores))


class _Pools:
    """Finds traffic that keeps its limit but no longer shares it as it did.

    Flows of one pool have a common cap. If on the other side no one rule holds all those that
    keep their limit, that cap has been split, or has come into being.
    """

    def __init__(self, comparison: _Comparison) -> None:
        self._comparison = comparison
        self._kept: dict[tuple[int, bool], dict[int, tuple[int, int, Traffic]]] = defaultdict(dict)
        self._shifted: dict[tuple[int, bool], int] = defaultdict(int)
        self._open = comparison.changed & comparison.limiting

    def see(
        self, mask: int, shifted: tuple[int, int], sources: AddressSet, targets: list[Span]
    ) -> None:
        comparison = self._comparison
        for place in bits(mask & self._open):
            effect = comparison.effects[place]
            for restore in (False, True) if effect.rule.restores else (False,):
                self._shifted[place, restore] |= shifted[restore]
                if times := comparison.times[place] & ~shifted[restore]:
                    kept = self._kept[place, restore]
                    if times in kept:
                        common, first, traffic = kept[times]
                    else:
                        common, first, traffic = (
                            mask,
                            mask,
                            Traffic(sources, AddressSet.of(targets), ALWAYS),
                        )
                    kept[times] = common & mask, first, traffic

    def changes(self) -> Iterator[tuple[int, int, Traffic]]:
        """Each such effect, with the mask and the traffic of one of its cells."""
        comparison, reported = self._comparison, set()
        effects = comparison.effects
        for (place, restore), kept in self._kept.items():
            effect = effects[place]
            others = comparison.restoring if restore else comparison.limiting
            others &= ~comparison.new if effect.new else comparison.new
            split = 0
            for time in bits(comparison.times[place]):
                commons = [common for times, (common, _, _) in kept.items() if times >> time & 1]
                # Where the rule's own limit moved, a pool of any size continues it.
                any_limit = self._shifted[place, restore] >> time & 1
                if commons and not any(
                    comparison.times[n] >> time & 1
                    and (any_limit or effects[n].limit <= effect.limit)
                    for n in bits(reduce(and_, commons, others))
                ):
                    split |= 1 << time
            if split and id(effect.rule) not in reported:
                reported.add(id(effect.rule))
                times, (_, mask, traffic) = next(one for one in kept.items() if one[0] & split)
                yield place, mask, traffic._replace(hours=comparison.hours(times & split))


def _witness(directories: Sequence[Directory], traffic: list[Traffic]) -> Witness:
    likeliest = sorted(traffic[:50], key=lambda one: not one.sources & PRIVATE)
    found = (pick_witness(directories, *one[:2], one.hours.first) for one in likeliest)
    # Where hosts own every address, the pair is still true of the rules themselves.
    plain = (pick_witness([], *one[:2], one.hours.first) for one in likeliest)
    return next(filter(None, chain(found, plain)))


def _step_change(
    step: _Step, effects: Sequence[_Effect], traffic: list[Traffic], witness: Witness
) -> Change:
    sides = [None if place is None else effects[place] for place in step[1:]]
    before, after = (bool(one) if step.kind == "encryption" else one and one.limit for one in sides)
    old_rule, new_rule = (one and one.rule for one in sides)
    return Change(step.kind, before, after, old_rule, new_rule, traffic, witness)


def _sharing_change(
    effect: _Effect, beside: Sequence[_Effect], shared: Traffic, witness: Witness
) -> Change:
    active = [one for one in reversed(beside) if shared.hours.first in one.window]
    before, after = (tuple(e.rule.name for e in active if e.new == new) for new in (False, True))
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
    comparison = _Comparison(old, new)
    effects, pools = comparison.effects, _Pools(comparison)
    index = PairIndex([(effect.rule.source, effect.rule.target) for effect in effects])
    areas: dict[_Step, dict[tuple[AddressSet, int], list[AddressSet]]] = {}
    for sources, row in cells(index, comparison.changed):
        targets: dict[tuple[_Step, int], list[Span]] = defaultdict(list)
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
    for place, mask, shared in pools.changes():
        beside = [effects[n] for n in bits(mask & comparison.limiting)]
        witness = _witness(directories, [shared])
        changes.append(_sharing_change(effects[place], beside, shared, witness))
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
