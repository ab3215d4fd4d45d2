"""One flow: the rules that meet it, those that just miss, and its week."""

from bisect import bisect_left
from typing import NamedTuple

from ..model.addresses import ANY, PRIVATE, PUBLIC, UNKNOWN, AddressSet
from ..model.directory import End
from ..model.site import Rule
from ..model.words import counted
from . import assumptions
from .index import bits
from .matching import Matcher, Stretch, timeline
from .topology import Topology

_MOST_MISSES = 10
_CLOSE = 256


class Hit(NamedTuple):
    rule: Rule
    in_source: str
    """The end, and those of its addresses, that the rule's source holds."""
    in_target: str
    partial: bool
    """An end is a network, of which the rule covers only a part."""


class Miss(NamedTuple):
    rule: Rule
    reason: str


class Explanation(NamedTuple):
    source: End
    target: End
    restore: bool
    hits: list[Hit]
    near_misses: list[Miss]
    timeline: list[Stretch]
    unknown: bool
    export_gap: bool
    """Where the timeline shows no limit, an exported rule may have one that we cannot see."""
    notes: list[str]
    assumptions: list[str]

    @property
    def rules(self) -> list[str]:
        return [hit.rule.name for hit in self.hits]

    @property
    def encrypted(self) -> bool | None:
        return None if self.unknown else any(hit.rule.encrypt for hit in self.hits)


def describe(end: End, addresses: AddressSet) -> str:
    """An end by its name and, where that says more, by some of its addresses."""
    shown = str(addresses) if addresses - UNKNOWN else "internet"
    if end.host and end.host.seen_as is not None:
        return f"{end.name} (seen as {shown})"
    return end.name if shown == end.name or not addresses else f"{end.name} ({shown})"


def _hit(rule: Rule, one: End, other: End) -> Hit:
    source, target = rule.source.with_internet(), rule.target.with_internet()
    return next(
        Hit(
            rule,
            describe(first, near),
            describe(second, far),
            (first.is_network and near != first.seen) or (second.is_network and far != second.seen),
        )
        for first, second in ((one, other), (other, one))
        for near, far in zip(
            (first.seen & source).by_family(), (second.seen & target).by_family(), strict=True
        )
        if near and far
    )


def _distance(addresses: AddressSet, side: AddressSet) -> int:
    members = [bound - n % 2 for n, bound in enumerate(side.bounds)]
    return min(
        abs(member - address)
        for start, stop in addresses.spans()
        for address in (start, stop - 1)
        for at in [bisect_left(members, address)]
        for member in members[max(at - 1, 0) : at + 1]
    )


def _miss(rule: Rule, one: End, other: End) -> tuple[int, Miss] | None:
    """Why a rule that holds one end lacks the other, and by how many addresses."""
    if rule.is_internet_rule and one.seen | other.seen <= PRIVATE:
        return _CLOSE, Miss(rule, "neither end has a public address")
    found = []
    sides = {"source": rule.source, "target": rule.target}
    for near, far in (("source", "target"), ("target", "source")):
        for inside, outside in ((one, other), (other, one)):
            held = inside.seen & sides[near].with_internet()
            if not held:
                continue
            who, distance = describe(outside, outside.seen), _distance(outside.seen, sides[far])
            if outside.seen & sides[far].with_internet():
                why = f"{who} is in its {far} only by the other IP family"
            elif outside.seen <= UNKNOWN and sides[far] & PUBLIC:
                why = f"its {far} {sides[far]} is too narrow to stand for the Internet"
            elif distance < _CLOSE:
                why = (
                    f"{who} is {counted(distance, 'address', 'addresses')} outside its {far} "
                    f"{sides[far]}"
                )
            elif sides[near] == ANY:
                continue
            else:
                why = f"{who} is not in its {far} {sides[far]}"
            found.append((distance, f"{describe(inside, held)} is in its {near}, but {why}"))
    return (min(found)[0], Miss(rule, min(found)[1])) if found else None


def _near_misses(matcher: Matcher, one: End, other: End, matched: int) -> list[Miss]:
    if one.same_machine(other):
        rules = matcher.pick(matcher.between(one.seen, other.seen), _MOST_MISSES)
        return [Miss(rule, "no rule applies within one host") for rule in rules]
    touched = 0
    for mask in (*matcher.sides(one.seen), *matcher.sides(other.seen)):
        touched |= mask
    misses = filter(None, (_miss(matcher.rules[n], one, other) for n in bits(touched & ~matched)))
    return [miss for _, miss in sorted(misses, key=lambda found: found[0])[:_MOST_MISSES]]


def explain(topology: Topology, source: End, target: End, restore: bool) -> Explanation:
    matcher = topology.matcher
    matched = matcher.match(source, target)
    rules, throttling = matcher.pick(matched), matcher.pick(matched & matcher.throttlers(restore))
    blind = [end for end in (source, target) if not end.seen]
    notes = [
        f'"{end.name}" has no address, so its rules are unknown. Add a list of hosts as an input.'
        for end in blind
    ]
    assumed = assumptions.of_rules(rules, (source, target))
    if restore and any(rule.limit and not rule.restores for rule in rules):
        assumed.append("a rule spares restores unless it says otherwise (exports say so from v13)")
    return Explanation(
        source,
        target,
        restore,
        [_hit(rule, source, target) for rule in rules],
        [] if blind else _near_misses(matcher, source, target, matched),
        timeline(throttling),
        bool(blind),
        any(rule.otherwise_unknown for rule in throttling),
        notes + assumptions.unknown_hours(throttling) + assumptions.no_rules(matcher.rules),
        assumed,
    )
