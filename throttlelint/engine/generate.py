"""Explicit range rules for the address space that is not private."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ..model import limits
from ..model.addresses import ALL_V4, ALL_V6, ANY, NOTHING, PRIVATE, PUBLIC, AddressSet
from ..model.directory import Directory
from ..model.errors import InputError
from ..model.notation import format_span
from ..model.site import Rule, Site, Subnet
from ..model.units import format_rate
from ..model.week import ALWAYS, Window
from ..model.words import counted, listed, quoted
from . import assumptions
from .diff import Change, rule_changes
from .presets import PRESETS, Preset


class Wanted(NamedTuple):
    """What to generate. Anything not given comes from the replaced rule."""

    source: AddressSet | None = None
    target: AddressSet | None = None
    exclude: AddressSet = NOTHING
    preset: Preset = "local"
    limit: float | None = None
    window: Window | None = None
    name: str | None = None
    max_rules: int | None = None
    replace: Rule | None = None


class Generated(NamedTuple):
    ranges: AddressSet
    template: Rule
    """The settings of every new rule. Its source is empty where none was given."""
    replaced: Rule | None
    all_public: bool
    """The wanted target is the whole Internet, which one rule of the console could cover."""
    left_out: list[Subnet]
    bridged: int
    """The addresses that keeping to `max_rules` added."""
    site: Site
    notes: list[str]

    @property
    def rule_count(self) -> int:
        families = zip(self.template.source.by_family(), self.ranges.by_family(), strict=True)
        return sum(source.span_count * target.span_count for source, target in families)

    def rules(self) -> list[Rule]:
        """One rule for each range of the source and each of the target."""
        template = self.template
        if not template.source or not template.limit:
            raise InputError(
                "rules need a source and a limit",
                "Give --source and --limit, or --replace RULE; or choose --format ranges or cidr.",
            )
        limits.refuse_above(limits.RULES, self.rule_count, "rules (see --max-rules)")
        pairs = [
            (AddressSet(source), AddressSet(target))
            for sources, targets in zip(
                template.source.by_family(), self.ranges.by_family(), strict=True
            )
            for source in sources.spans()
            for target in targets.spans()
        ]
        names = (
            [f"{template.name} {n}" for n in range(1, len(pairs) + 1)]
            if pairs[1:]
            else [template.name]
        )
        return [
            replace(template, name=name, source=source, target=target)
            for name, (source, target) in zip(names, pairs, strict=True)
        ]

    def rules_to_set(self) -> list[Rule]:
        """The replaced rule, which keeps all but its throttling, and the new ones."""
        rules, old = self.rules(), self.replaced
        new = {rule.name.casefold(): rule for rule in rules}
        for existing in self.site.rules:
            if (same := new.get(existing.name.casefold())) and (
                same != existing or existing is old
            ):
                raise InputError(
                    f"another rule is already named {quoted(existing.name)}",
                    "Choose another with --name.",
                    existing.origin,
                )
        return (
            [Rule(old.name, old.source, old.target, encrypt=old.encrypt), *rules] if old else rules
        )

    def losses(self) -> list[Change]:
        """The traffic whose limit the replacement raises or removes."""
        kept = [rule for rule in self.site.rules if rule is not self.replaced]
        changes = rule_changes(self.site.rules, kept + self.rules_to_set(), [Directory(self.site)])
        return [
            change
            for change in changes
            if change.kind == "limit"
            and isinstance(change.before, float | int)
            and (not isinstance(change.after, float | int) or change.after > change.before)
        ]


def _own_subnets(site: Site, source: AddressSet) -> list[Subnet]:
    """The inventory's public subnets, less those at another location than the source's."""
    places = [subnet.location for subnet in site.subnets if subnet.network & source]
    places += [h.location for h in site.hosts if any(one.address in source for one in h.addresses)]
    here = {place.casefold() for place in places if place}
    # A prefix that several hosts share is a LAN, whether or not it is listed as a subnet.
    prefixes = Counter(
        (one.network, host.location) for host in site.hosts for one in host.usable() if one.prefix
    )
    lans = [
        Subnet(format_span(*span), AddressSet(span), at)
        for (span, at), n in prefixes.items()
        if n > 1
    ]
    listed_space = AddressSet.union(subnet.network for subnet in site.subnets)
    return [
        subnet
        for subnet in (*site.subnets, *(lan for lan in lans if not lan.network <= listed_space))
        if subnet.network & PUBLIC
        and not (here and subnet.location and subnet.location.casefold() not in here)
    ]


def _bridge(ranges: AddressSet, source: AddressSet, barred: AddressSet, most: int) -> AddressSet:
    """Close the smallest gaps until `most` rules are enough."""
    gaps, rules = [], 0
    for sources, targets in zip(source.by_family(), ranges.by_family(), strict=True):
        each = sources.span_count or 1
        rules += each * targets.span_count
        for start, stop in AddressSet(targets.bounds[1:-1]).spans():
            if not barred.meets(start, stop):
                gaps.append((stop - start, start, each))
    closed: set[int] = set()
    for size, start, saved in sorted(gaps):
        if rules <= most:
            break
        closed.update((start, start + size))
        rules -= saved
    if rules > most:
        raise InputError(
            f"these ranges need at least {counted(rules, 'rule')}, "
            "because no rule may cross private or excluded space",
            f"Give --max-rules {rules} or more.",
        )
    return AddressSet(tuple(bound for bound in ranges.bounds if bound not in closed))


def _template(wanted: Wanted) -> Rule:
    old = wanted.replace or Rule("", NOTHING, NOTHING)
    if wanted.replace and not old.phases() and not wanted.limit:
        raise InputError(
            f"rule {quoted(old.name)} does not throttle, so it has no limit to hand on",
            "Give --limit, or name another rule.",
            old.origin,
        )
    # The built-in rule's source is every address of both families, but new rules are for IPv4.
    near = old.target if old.source == PUBLIC else old.source  # Rules work both ways.
    source = wanted.source or (ALL_V4 if near == ANY else near)
    name = wanted.name or ("Public" if wanted.target is None else "Range")
    window = old.window if wanted.window is None else wanted.window
    if not window and not old.otherwise:
        raise InputError(
            "the window holds no hour, so the rules would never throttle", "Give --window."
        )
    otherwise = old.otherwise if window != ALWAYS else None
    return Rule(
        name, source, NOTHING, wanted.limit or old.limit, window, otherwise, True, old.restores
    )


def generate(site: Site, wanted: Wanted) -> Generated:
    template = _template(wanted)
    source, notes = template.source, []
    families = AddressSet.union(
        whole for whole, part in zip((ALL_V4, ALL_V6), source.by_family(), strict=True) if part
    )
    left_out: list[Subnet] = []
    if wanted.target is None:
        ranges = PRESETS[wanted.preset] & (families or ALL_V4)
        left_out = [subnet for subnet in _own_subnets(site, source) if subnet.network & ranges]
    else:
        ranges = wanted.target & families if families else wanted.target
        if dropped := wanted.target.span_count - ranges.span_count:
            notes.append(
                f"Left out {counted(dropped, 'range')} of an IP family that the source lacks."
            )
    all_public = not wanted.exclude and (wanted.target is None or ranges >= PUBLIC & ALL_V4)
    barred = AddressSet.union([wanted.exclude, *(subnet.network for subnet in left_out)])
    ranges -= barred
    if not ranges:
        raise InputError("no address is left to cover", "Check --source, --target and --exclude.")
    bridged = 0
    if wanted.max_rules:
        exact, ranges = ranges, _bridge(ranges, source, barred | PRIVATE, wanted.max_rules)
        if bridged := ranges.size - exact.size:
            notes.append(
                f"Keeping to {counted(wanted.max_rules, 'rule')} adds "
                f"{counted(bridged, 'address', 'addresses')}."
            )
    if left_out:
        names = [
            f"{one.name} ({one.network})" if one.name != str(one.network) else one.name
            for one in left_out
        ]
        notes.append(f"Left out your own public subnets: {listed(names, 20)}.")
    notes += assumptions.unknown_hours([wanted.replace] if wanted.replace else [])
    return Generated(ranges, template, wanted.replace, all_public, left_out, bridged, site, notes)


def pool_advice(generated: Generated) -> list[str]:
    """What the user should know before adding several rules where one limit was meant."""
    count, template = generated.rule_count, generated.template
    advice = []
    if generated.all_public:
        advice.append(
            'One rule with the console\'s "All public IP addresses" box covers the whole Internet '
            "and keeps one pool; the cmdlet cannot set that box."
        )
    if count > 1 and template.limit:
        totals = (
            f"{count:,} × {format_rate(limit)} = {format_rate(count * limit)}"
            for _, limit in template.phases()
        )
        advice.append(
            f"{count:,} rules are {count:,} pools (assumed), so together they may use "
            f"{', or at other hours '.join(totals)}."
        )
    return advice
