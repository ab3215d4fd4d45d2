"""Two sets of rules side by side: what changes in the week of traffic that meets some of them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..model.site import Rule
from ..model.week import ALWAYS, Window
from .coverage import Coverage, pairs_key
from .index import bits, mask_of
from .matching import Matcher, window_edges

Kind = Literal["limit", "encryption", "restore", "sharing"]

_MOST_KEPT = 5000


class Effect(NamedTuple):
    """One limit of one rule or, with a limit of 0, its encryption."""

    limit: float
    rule: Rule
    window: Window
    new: bool

    def key(self) -> object:
        return pairs_key(self.rule), self.limit, self.window, self.limit and self.rule.restores


class Step(NamedTuple):
    """A change of one kind, by the places of the effects that hold before and after."""

    kind: Kind
    before: int | None
    after: int | None


def _unshadowed(rules: Sequence[Rule]) -> list[Rule]:
    shadows = Coverage(Matcher(rules)).shadows()
    return [rule for place, rule in enumerate(rules) if place not in shadows]


def _effects(rules: Sequence[Rule], new: bool) -> Iterator[Effect]:
    for rule in _unshadowed([rule for rule in rules if rule.limit]):
        for window, limit in rule.phases():
            yield Effect(limit, rule, window, new)
    # Seen as equal limits, encryption is needless in just the way that throttling is.
    alike = [Rule(r.name, r.source, r.target, 1, origin=r.origin) for r in rules if r.encrypt]
    for rule in _unshadowed(alike):
        yield Effect(0, rule, ALWAYS, new)


class Shift(NamedTuple):
    """The times at which a cell's limit differs, and those at which one side has none."""

    moved: int
    freed: int


class Comparison:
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
            if len(self._weeks) > _MOST_KEPT:
                self._weeks.clear()
            week = self._weeks[mask] = []
            rest, untried = self.week, mask
            while untried and rest:
                place = untried.bit_length() - 1
                untried ^= 1 << place
                if won := rest & self.times[place]:
                    week.append((place, won))
                    rest ^= won
            week += [(None, rest)] if rest else []
        return self._weeks[mask]

    def _shifts(self, mask: int) -> list[tuple[int | None, int | None, int]]:
        after = mask & self.new
        return [
            (old, new, both)
            for old, old_times in self._week(mask ^ after)
            for new, new_times in self._week(after)
            if (both := old_times & new_times) and self.limit(old) != self.limit(new)
        ]

    def steps(self, mask: int) -> tuple[list[tuple[Step, int]], list[Shift]]:
        """A cell's changes with their times; and the shift of its backups and of its restores."""
        limits = self._shifts(mask & self.limiting)
        restores = self._shifts(mask & self.restoring) if self.restoring else []
        found = [(Step("limit", old, new), times) for old, new, times in limits]
        for old, new, times in restores:
            # Restores that are throttled like backups, before and after, are handled as ever.
            for backup_old, backup_new, backup_times in limits:
                alike = self.limit(old) == self.limit(backup_old) and self.limit(new) == self.limit(
                    backup_new
                )
                if alike and None not in (old, new):
                    times &= ~backup_times
            found += [(Step("restore", old, new), times)] if times else []
        if encrypting := mask ^ (mask & self.limiting):
            after = encrypting & self.new
            if not after or after == encrypting:
                place = encrypting.bit_length() - 1
                step = Step("encryption", None, place) if after else Step("encryption", place, None)
                found.append((step, self.week))
        return found, [
            Shift(sum(one[2] for one in some), sum(one[2] for one in some if None in one))
            for some in (limits, restores)
        ]
