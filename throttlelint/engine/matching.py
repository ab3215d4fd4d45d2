"""The one matcher: which rules meet a flow, and what limit they set at each moment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..model.addresses import AddressSet
from ..model.directory import End
from ..model.intervals import Span
from ..model.site import Rule
from ..model.week import WEEK, Window
from .index import Index, bits, mask_of


class Sides(NamedTuple):
    """The pairs whose source, and whose target, hold an address of one end, for each family."""

    source4: int
    target4: int
    source6: int
    target6: int

    def towards(self, other: "Sides") -> int:
        """The pairs with this end in their source and the other in their target."""
        return self.source4 & other.target4 | self.source6 & other.target6


class PairIndex:
    """Pairs of address sets, such as the sides of rules or of links."""

    def __init__(self, pairs: Sequence[tuple[AddressSet, AddressSet]]) -> None:
        self.source_sets = [source.with_internet() for source, _ in pairs]
        self.target_sets = [target.with_internet() for _, target in pairs]
        self.sources = Index([source.bounds for source in self.source_sets])
        self.targets = Index([target.bounds for target in self.target_sets])

    def sides(self, addresses: AddressSet) -> Sides:
        v4, v6 = addresses.by_family()
        sources, targets = self.sources.meeting, self.targets.meeting
        if not v6:
            return Sides(sources(v4), targets(v4), 0, 0)
        return Sides(sources(v4), targets(v4), sources(v6), targets(v6))

    def partners(self, addresses: AddressSet, among: int) -> AddressSet:
        """All that some of `among` pair with any of these addresses, either way round."""
        found = [self.target_sets[n] for n in bits(self.sources.meeting(addresses) & among)]
        found += [self.source_sets[n] for n in bits(self.targets.meeting(addresses) & among)]
        return AddressSet.union(found)

    def between(self, one: AddressSet, other: AddressSet) -> int:
        """The pairs that hold an address of each set, either way round."""
        first, second = self.sides(one), self.sides(other)
        return first.towards(second) | second.towards(first)


class Stretch(NamedTuple):
    """A part of the week with one limit, which `rule` sets."""

    start: int
    end: int
    limit: float | None
    rule: str | None


def lowest_at(rules: Iterable[Rule], moment: float) -> tuple[float | None, str | None]:
    """The lowest limit at a moment, and the first rule that sets it."""
    lowest, name = None, None
    for rule in rules:
        limit = rule.limit_at(moment)
        if limit is not None and (lowest is None or limit < lowest):
            lowest, name = limit, rule.name
    return lowest, name


def window_edges(rules: Iterable[Rule]) -> list[int]:
    """The moments at which any of the rules' limits may change, from 0 to the week's end."""
    windows = {rule.window for rule in rules}
    return sorted({0, WEEK}.union(*(window.bounds for window in windows)))


def periods(rules: Sequence[Rule]) -> list[Window]:
    """The sets of hours in which every rule keeps one limit, in the week's order."""
    varying = {rule.window: rule for rule in rules if rule.limit != rule.otherwise}.values()
    spans: dict[tuple[float | None, ...], list[Span]] = defaultdict(list)
    for start, stop in pairwise(window_edges(varying)):
        spans[tuple([rule.limit_at(start) for rule in varying])].append((start, stop))
    return [Window.of(parts) for parts in spans.values()]


def timeline(rules: Sequence[Rule]) -> list[Stretch]:
    stretches: list[Stretch] = []
    for start, end in pairwise(window_edges(rules)):
        stretch = Stretch(start, end, *lowest_at(rules, start))
        if stretches and stretches[-1][2:] == stretch[2:]:
            stretch = stretch._replace(start=stretches.pop().start)
        stretches.append(stretch)
    return stretches


class Matcher(PairIndex):
    def __init__(self, rules: Sequence[Rule]) -> None:
        super().__init__([(rule.source, rule.target) for rule in rules])
        self.rules = rules
        self.phases = [rule.phases() for rule in rules]
        self.throttling = mask_of(self.phases)
        self.restoring = self.throttling & mask_of(rule.restores for rule in rules)
        self.encrypting = mask_of(rule.encrypt for rule in rules)

    def match(self, one: End, other: End) -> int:
        return 0 if one.same_machine(other) else self.between(one.seen, other.seen)

    def throttlers(self, restore: bool) -> int:
        return self.restoring if restore else self.throttling

    def pick(self, mask: int, most: int | None = None) -> list[Rule]:
        return [self.rules[n] for n in bits(mask, most)]

    def names(self, mask: int, most: int | None = None) -> list[str]:
        return [self.rules[n].name for n in bits(mask, most)]
