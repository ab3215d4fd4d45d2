"""Exact answers about which rules cover which address pairs at which hours."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import accumulate, product
from math import nextafter
from operator import and_, or_, xor
from typing import NamedTuple

from ..model.addresses import ANY, NOTHING, UNKNOWN, AddressSet
from ..model.site import Rule
from ..model.week import ALWAYS, NEVER, Window
from .index import Index, bits
from .matching import Matcher, window_edges

_MOST_KEPT = 2000
_KEPT_BITS = 2**27


class Gap(NamedTuple):
    """Every pair of one of `sources` and one of `targets` is uncovered at `moment`."""

    sources: AddressSet
    targets: AddressSet
    moment: int


class Shadow(NamedTuple):
    """Rules, as a mask, that make another's throttling needless."""

    by: int
    duplicate: bool


class _Line(NamedTuple):
    """Some rules that pair each address of `valid` with all of `reach`."""

    rules: int = 0
    valid: AddressSet = ANY | UNKNOWN
    reach: AddressSet = NOTHING


def pairs_key(rule: Rule) -> tuple[frozenset[AddressSet], ...]:
    """Equal for rules with the same sides, whichever way round."""
    return tuple(map(frozenset, rule.boxes()))


def hours_at_most(rule: Rule, limit: float) -> Window:
    windows = [phase.window for phase in rule.phases() if phase.limit <= limit]
    return ALWAYS if len(windows) == 2 else windows[0] if windows else NEVER


def just_below(limit: float) -> float:
    return nextafter(limit, 0)


class Coverage:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.rules = matcher.rules
        self._lines: dict[tuple[int, int], _Line] = {}
        self._during: dict[Window, tuple[int, int]] = {}
        self._related: dict[int, tuple[int, int]] = {}

    @cached_property
    def _limits(self) -> tuple[Index, Index]:
        """A rule "holds" every value from its limit up, and likewise for `otherwise`."""
        return (
            Index([(rule.limit,) if rule.limit else () for rule in self.rules]),
            Index(
                [(rule.otherwise,) if rule.limit and rule.otherwise else () for rule in self.rules]
            ),
        )

    @cached_property
    def _edges(self) -> list[int]:
        return window_edges(self.rules)

    @cached_property
    def _within(self) -> list[int]:
        """For the stretch from each edge on, the rules that are inside their window."""
        groups: dict[Window, int] = defaultdict(int)
        for place, rule in enumerate(self.rules):
            groups[rule.window] |= 1 << place
        flips = dict.fromkeys(self._edges, 0)
        for window, rules in groups.items():
            for bound in window.bounds:
                flips[bound] ^= rules
        return list(accumulate(flips.values(), xor))

    @cached_property
    def _either_side(self) -> Index:
        sides = zip(self.matcher.source_sets, self.matcher.target_sets, strict=True)
        return Index([(source | target).bounds for source, target in sides])

    def at_most(self, limit: float, moment: int) -> int:
        """The rules whose limit at that moment is no higher."""
        inside, outside = self._limits
        within, otherwise = self._within[bisect_right(self._edges, moment) - 1], outside.at(limit)
        return inside.at(limit) & within | otherwise ^ (otherwise & within)

    def ever_within(self, limit: float, window: Window) -> int:
        """The rules whose limit is no higher at some moment of the window."""
        if window not in self._during:
            if len(self._during) > _MOST_KEPT:
                self._during.clear()
            masks = [self._within[bisect_right(self._edges, at) - 1] for at in self.moments(window)]
            self._during[window] = reduce(or_, masks), ~reduce(and_, masks)
        (inside, outside), (ever_inside, ever_outside) = self._limits, self._during[window]
        return inside.at(limit) & ever_inside | outside.at(limit) & ever_outside

    def relate(self, source: AddressSet, target: AddressSet) -> tuple[int, int]:
        """The rules that hold all pairs of one family's box, and those that hold any."""
        matcher = self.matcher
        source, target = source.with_internet(), target.with_internet()
        s_in_source, s_meets_source = matcher.sources.relate(source)
        s_in_target, s_meets_target = matcher.targets.relate(source)
        t_in_source, t_meets_source = matcher.sources.relate(target)
        t_in_target, t_meets_target = matcher.targets.relate(target)
        holding = s_in_source & t_in_target | s_in_target & t_in_source
        # A side that lies within both of a rule's sides may pair with either of them.
        for within_both, meets_both, other in (
            (s_in_source & s_in_target, t_meets_source & t_meets_target, target),
            (t_in_source & t_in_target, s_meets_source & s_meets_target, source),
        ):
            if within_both and (maybe := within_both & meets_both) | holding != holding:
                holding |= maybe & self._either_side.relate(other)[0]
        return holding, s_meets_source & t_meets_target | s_meets_target & t_meets_source

    def relate_rule(self, place: int) -> tuple[int, int]:
        if place in self._related:
            return self._related[place]
        holding, meeting = -1, 0
        for box in self.rules[place].boxes():
            holds, meets = self.relate(*box)
            holding, meeting = holding & holds, meeting | meets
        if len(self._related) * len(self.rules) < _KEPT_BITS:
            self._related[place] = holding, meeting
        return holding, meeting

    def cover_hours(self, window: Window, limit: float, among: int) -> int:
        """Some rules of which one is no higher at each moment of the window, or else 0."""
        chosen = 0
        while window:
            able = among & self.at_most(limit, window.first)
            if not able:
                return 0
            place = (able & -able).bit_length() - 1
            chosen |= 1 << place
            window -= hours_at_most(self.rules[place], limit)
        return chosen

    def peers(self, place: int) -> int:
        """The other rules that throttle every kind of work that this one does."""
        return self.matcher.throttlers(self.rules[place].restores) ^ 1 << place

    def shadows(self) -> dict[int, Shadow]:
        """The rules whose throttling can all be switched off together with no cap changing."""
        matcher, found = self.matcher, {}
        places = bits(matcher.throttling)
        keys = {
            n: (pairs_key(self.rules[n]), matcher.phases[n], self.rules[n].restores) for n in places
        }
        first = {keys[place]: place for place in reversed(places)}
        remaining = matcher.throttling
        # Two rules may shadow each other, so each is held only against those not yet named.
        for place in reversed(places):
            if first[keys[place]] != place:
                found[place] = Shadow(1 << first[keys[place]], True)
            elif among := self.relate_rule(place)[0] & remaining & self.peers(place):
                by = 0
                for window, limit in matcher.phases[place]:
                    if not (chosen := self.cover_hours(window, limit, among)):
                        break
                    by |= chosen
                else:
                    found[place] = Shadow(by, False)
            if place in found:
                remaining ^= 1 << place
        return dict(reversed(found.items()))

    def moments(self, window: Window) -> Iterator[int]:
        """One moment from each stretch of the window in which no limit changes."""
        edges = self._edges
        for start, stop in window.spans():
            yield start
            yield from edges[bisect_right(edges, start) : bisect_left(edges, stop)]

    def joint_cover(self, place: int, among: int) -> int:
        """Some of `among` that together cover a rule at limits no higher. 0 if they do not."""
        sources, targets = self.matcher.sources.at, self.matcher.targets.at
        boxes, phases = self.rules[place].boxes(), self.matcher.phases[place]
        # Most rules have a corner that nothing covers, which is quick to find.
        for window, limit in phases:
            able = among & self.at_most(limit, window.first)
            for source, target in boxes:
                for x, y in product((source.first, source.last), (target.first, target.last)):
                    if not able & (sources(x) & targets(y) | targets(x) & sources(y)):
                        return 0
        chosen = 0
        for (window, limit), (source, target) in product(phases, boxes):
            narrow, wide = sorted((source, target), key=lambda side: side.size)
            found = self._cover(narrow, wide, window, limit, among)
            if isinstance(found, Gap):
                return 0
            chosen |= found
        return chosen & among

    def gap(
        self, source: AddressSet, target: AddressSet, window: Window, limit: float, among: int
    ) -> Gap | None:
        """Pairs and a moment at which none of `among` has a limit that low, if there are any."""
        for one, other in zip(source.by_family(), target.by_family(), strict=True):
            if (
                one
                and other
                and isinstance(found := self._cover(one, other, window, limit, among), Gap)
            ):
                return self._widen(found, one, other, among & self.at_most(limit, found.moment))
        return None

    def unpaired(self, source: AddressSet, target: AddressSet, among: int) -> Gap | None:
        """Pairs that none of `among` holds, whatever their limits."""
        for one, other in zip(source.by_family(), target.by_family(), strict=True):
            if one and other and isinstance(found := self._walk(one, other, among), Gap):
                return self._widen(found, one, other, among)
        return None

    def _widen(self, gap: Gap, source: AddressSet, target: AddressSet, among: int) -> Gap:
        """From one uncovered pair to all that are uncovered in the same way."""
        matcher, x = self.matcher, gap.sources.first
        partners = matcher.partners(AddressSet.single(x), among)
        stops = (
            int(edges[at])
            for edges in (matcher.sources.edges, matcher.targets.edges)
            if (at := bisect_right(edges, x)) < len(edges)
        )
        alike = source & AddressSet((x, min(stops, default=source.last + 1)))
        return Gap(alike, target - partners, gap.moment)

    def _cover(
        self, xs: AddressSet, ys: AddressSet, window: Window, limit: float, among: int
    ) -> int | Gap:
        chosen, last = 0, -1
        for moment in self.moments(window):
            able = among & self.at_most(limit, moment)
            if last & able != last:
                found = self._walk(xs, ys, able)
                if isinstance(found, Gap):
                    return found._replace(moment=moment)
                chosen, last = chosen | found, found
        return chosen

    def _walk(self, xs: AddressSet, ys: AddressSet, among: int) -> int | Gap:
        """Cover the line through the first x, then skip every x for which those rules hold too."""
        matcher, chosen = self.matcher, 0
        while xs:
            x = xs.first
            key = as_source, as_target = (
                matcher.sources.at(x) & among,
                matcher.targets.at(x) & among,
            )
            # Parallel strips are crossed by the same rules, so a line's cover is kept.
            rules, valid, reach = self._lines.get(key, _Line())
            rest, reached = ys - reach, [reach]
            while rest:
                y = rest.first
                if able := as_source & matcher.targets.at(y):
                    near, far = matcher.source_sets, matcher.target_sets
                elif able := as_target & matcher.sources.at(y):
                    near, far = matcher.target_sets, matcher.source_sets
                else:
                    break
                place = able.bit_length() - 1
                rules, valid, rest = rules | 1 << place, valid & near[place], rest - far[place]
                reached.append(far[place])
            if len(reached) > 1:
                if len(self._lines) > _MOST_KEPT:
                    self._lines.clear()
                self._lines[key] = _Line(rules, valid, AddressSet.union(reached))
            if rest:
                return Gap(AddressSet.single(x), AddressSet.single(rest.first), 0)
            chosen, xs = chosen | rules, xs - valid
        return chosen
