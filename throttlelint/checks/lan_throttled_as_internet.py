"""Two ends in one subnet or location are throttled by a rule aimed at the Internet.

To Veeam, every address outside 10/8, 172.16/12, 192.168/16 and fc00::/7 is the Internet, and one
such address on a host is enough. It is an error where the data itself takes that address (a
public or CGNAT LAN) or the host has `seen_as`. It is a warning for an interface that the data
does not take, such as a VPN's, and for global IPv6. The hosts of one LAN are one finding.

Example:

    hosts:
      - {name: proxy, addresses: [100.64.1.5/24]}
      - {name: store, addresses: [100.64.1.10/24]}
    rules:
      - {name: Internet, source: any, target: internet, limit: 100 Mbps, encrypt: true}
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from operator import and_
from typing import NamedTuple

from ..engine.index import Index, bits
from ..engine.matching import Sides
from ..engine.suspects import MISDETECTED_REMEDY
from ..engine.witness import Witness
from ..model.addresses import ALL_V4, CGNAT, LOCAL_ONLY, PRIVATE, UNKNOWN, AddressSet
from ..model.directory import End, address_set_of
from ..model.notation import V6_START, block, format_address
from ..model.site import Named, Rule, Subnet
from ..model.units import format_rate
from ..model.words import argument, counted
from .audit import Audit, is_aimed
from .finding import MOST_RELATED, Finding, some

SEVERITY = "error or warning"
NEEDS = ("rules", "inventory")


_NEIGHBOURS_TRIED = 8
_RENUMBER = (
    "Move the LAN to private addresses, or throttle explicit ranges that leave it out: "
    "`throttlelint generate --replace RULE` writes them."
)


class _Caught(NamedTuple):
    end: End
    neighbour: End
    rule: Rule
    address: int
    """The address to blame."""
    severe: bool


def _aimed_sides(audit: Audit) -> Sides:
    matcher = audit.matcher
    masks = [0, 0, 0, 0]
    for role, (index, sets) in enumerate(
        ((matcher.sources, matcher.source_sets), (matcher.targets, matcher.target_sets))
    ):
        for family, unknown in enumerate(UNKNOWN.bounds[::2]):
            for place in bits(index.at(unknown) & matcher.throttling):
                masks[2 * family + role] |= is_aimed(sets[place].by_family()[family]) << place
    return Sides(*masks)


def _lans(audit: Audit, ends: list[End]) -> list[list[object]]:
    """For each end, the subnets and the location that it is in."""
    topology = audit.topology
    prefixes = list({one.network for end in ends for one in end.real if one.prefix})
    own = Index(prefixes)
    lans = []
    for end in ends:
        addresses = [one.address for one in end.real if one.address not in LOCAL_ONLY]
        found: list[object] = [
            n for address in addresses for n in bits(topology.subnets.at(address))
        ]
        found += [prefixes[n] for address in addresses for n in bits(own.at(address))]
        lans.append(list(dict.fromkeys([*found, *filter(None, [topology.location(end)])])))
    return lans


def _catch(audit: Audit, aimed: Sides, end: End, neighbour: End) -> _Caught | None:
    """The worst way in which a public address of `end` brings the two under a rule."""
    matcher, found = audit.matcher, []
    if end.same_machine(neighbour):
        return None
    other = matcher.sides(neighbour.seen)
    data = audit.topology.data_addresses(end, neighbour)
    for start, stop in islice((end.seen - PRIVATE).spans(), 32):
        own = Sides(*map(and_, matcher.sides(AddressSet((start, stop))), aimed))
        if rules := matcher.pick(own.towards(other) | other.towards(own), 1):
            disguised = end.host is not None and end.host.seen_as is not None
            severe = disguised or (
                start < V6_START and data is not None and start <= data[0] < stop
            )
            found.append(
                _Caught(
                    end,
                    neighbour,
                    rules[0],
                    data[0] if severe and data and not disguised else start,
                    severe,
                )
            )
    return max(found, key=lambda one: one.severe, default=None)


def _caught_ends(audit: Audit, aimed: Sides) -> Iterator[_Caught]:
    directory, matcher = audit.directory, audit.matcher
    ends = [directory.host_end(host) for host in audit.site.hosts]
    ends += [end for end in audit.job_ends if end.real and not end.host and not end.is_internet]
    if all(end.seen <= PRIVATE for end in ends):
        return
    lans = _lans(audit, ends)
    # Neighbours that meet the same sides of the rules are alike, so a few of each will do.
    members: dict[object, dict[Sides, list[End]]] = defaultdict(lambda: defaultdict(list))
    for end, own in zip(ends, lans, strict=True):
        sides = matcher.sides(end.seen)
        for lan in own:
            members[lan][sides].append(end)
    peers: dict[str, list[tuple[End, End]]] = defaultdict(list)
    for route in audit.topology.routes_of(audit.site.jobs):
        for one, other in ((route.source, route.target), (route.target, route.source)):
            if route.rules and audit.topology.are_neighbours(one, other):
                peers[(one.host or one).name].append((one, other))
    for end, own in zip(ends, lans, strict=True):
        public = Sides(*map(and_, matcher.sides(end.seen - PRIVATE), aimed))
        pairs = peers[end.name][:_NEIGHBOURS_TRIED]
        for lan in own if any(public) else ():
            alike = (
                them for s, them in members[lan].items() if public.towards(s) | s.towards(public)
            )
            pairs += [
                (end, other) for them in islice(alike, _NEIGHBOURS_TRIED) for other in them[:2]
            ]
        caught = filter(None, (_catch(audit, aimed, *pair) for pair in pairs))
        if worst := max(caught, key=lambda one: one.severe, default=None):
            yield worst


def _cause(audit: Audit, caught: _Caught) -> object:
    """The LAN of the address to blame, where it is known, since that is one cause for all hosts."""
    if caught.end.host and caught.end.host.seen_as is not None:
        return caught.end.host.name
    own = (one.network for one in caught.end.real if one.address == caught.address and one.prefix)
    usual = block(caught.address, 24 if caught.address < V6_START else 64)
    return caught.severe, audit.topology.subnets.at(caught.address) or next(own, usual)


def _subject(end: End) -> Named:
    return end.host or Named(end.name)


def _host_finding(group: list[_Caught]) -> Finding:
    end, neighbour, rule, address, severe = group[0]
    shown, subject = format_address(address), _subject(end)
    if end.host and end.host.seen_as is not None:
        blame = f"is seen as {shown}"
        remedy = MISDETECTED_REMEDY if address in UNKNOWN else _RENUMBER
    elif address >= V6_START:
        blame = f"has the global IPv6 address {shown}"
        remedy = (
            "Use fc00::/7 on the LAN, or remove that address. If Veeam's IPv6 is off, set "
            "ipv6: false."
        )
    else:
        blame = f"has the {'CGNAT' if address in CGNAT else 'public'} address {shown}"
        blame += "" if severe else " on an interface that the data does not take"
        command = f"throttlelint generate --replace {argument(rule.name)} --exclude {shown}"
        idle = f"Remove that address, or leave it out of the rule: `{command}`."
        remedy = _RENUMBER if severe else idle
    window, limit = rule.phases()[0]
    message = (
        f'"{subject.name}" {blame}, so rule "{rule.name}" throttles its local traffic with '
        f'"{neighbour.name}" to {format_rate(limit)}.'
    )
    alike = [_subject(one.end) for one in group[1:]]
    if alike:
        message += (
            f" The same holds for {counted(len(alike), 'other host')} of that LAN: {some(alike)}."
        )
    witness = Witness(end.name, neighbour.name, window.first)
    return Finding(
        "error" if severe else "warning",
        subject,
        message,
        remedy,
        [rule, *alike[:MOST_RELATED]],
        witness,
    )


def _subnet_finding(
    audit: Audit, subnet: Subnet, public: AddressSet, area: AddressSet, rule: Rule
) -> Finding | None:
    window, limit = rule.phases()[0]
    flows = (Rule("", public, other) for other in (subnet.network, area))
    witness = next(
        filter(None, (audit.rule_witness(one, window.first, rule) for one in flows)), None
    )
    if witness is None:
        return None
    inside = (
        host for host in audit.site.hosts if any(one.address in public for one in host.usable())
    )
    host = next(inside, None)
    severe = public.first < V6_START and (host is None or host.usable()[0].address in public)
    message = (
        f'Subnet "{subnet.name}" holds {public}, which Veeam counts as Internet, so '
        f'rule "{rule.name}" throttles its local traffic to {format_rate(limit)}.'
    )
    return Finding(
        "error" if severe else "warning", host or subnet, message, _RENUMBER, [rule], witness
    )


def _subnet_findings(audit: Audit, aimed: Sides, told: AddressSet) -> Iterator[Finding]:
    """For the subnets in which no pair of known hosts shows it."""
    site, matcher = audit.site, audit.matcher
    located: dict[str, list[AddressSet]] = defaultdict(list)
    for subnet in site.subnets:
        located[(subnet.location or "").casefold()].append(subnet.network)
    areas = {place: AddressSet.union(networks) for place, networks in located.items() if place}
    area_sides = {place: matcher.sides(area) for place, area in areas.items()}
    for subnet in site.subnets:
        public = subnet.network - PRIVATE - LOCAL_ONLY
        public = public if site.ipv6 else public & ALL_V4
        if not public or subnet.network & told:
            continue
        place, sides = (subnet.location or "").casefold(), matcher.sides(public)
        own, near = Sides(*map(and_, sides, aimed)), area_sides.get(place, sides)
        for rule in matcher.pick(own.towards(near) | near.towards(own), 1):
            if finding := _subnet_finding(audit, subnet, public, areas.get(place, public), rule):
                yield finding


def check(audit: Audit) -> Iterator[Finding]:
    aimed = _aimed_sides(audit)
    if any(aimed):
        causes: dict[object, list[_Caught]] = defaultdict(list)
        for caught in _caught_ends(audit, aimed):
            causes[_cause(audit, caught)].append(caught)
        yield from map(_host_finding, causes.values())
        # `seen_as` says what rules see of a host, whatever its subnet is.
        settled = [one.end for group in causes.values() for one in group]
        settled += [audit.directory.host_end(host) for host in audit.site.hosts if host.seen_as]
        told = address_set_of(one for end in settled for one in end.real)
        yield from _subnet_findings(audit, aimed, told)
