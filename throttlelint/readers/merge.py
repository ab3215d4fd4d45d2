"""The one merge: entries of one kind and name, from any inputs, become one entry."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

from ..model.addresses import ANY, PUBLIC, AddressSet
from ..model.directory import short_name
from ..model.errors import InputError
from ..model.notation import Interface, address_or_none, format_address
from ..model.words import listed, quoted
from .entries import FIELDS, Entry, Rank, label, noun
from .values import Unresolved

_TWO_SITES = (
    "If they are two dates of one server, compare them with `throttlelint diff OLD NEW`; "
    "if they are two servers, add --each."
)


def _sum_of(key: str, parts: list[Any]) -> Any:
    if key == "addresses":
        known: dict[int, Interface] = {}
        for interface in (one for part in parts for one in part):
            if interface.address not in known or known[interface.address].prefix is None:
                known[interface.address] = interface
        return tuple(known.values())
    names = tuple(name for part in parts if isinstance(part, Unresolved) for name in part.names)
    union = AddressSet.union(p.addresses if isinstance(p, Unresolved) else p for p in parts)
    return Unresolved(union, names) if names else union


def _comparable(key: str, value: Any) -> Any:
    if isinstance(value, InputError):
        return value.cause
    return short_name(value) if key == "host" else value.casefold() if type(value) is str else value


def _refuse_disagreement(key: str, giving: Sequence[Entry]) -> None:
    for first, other in pairwise(giving):
        if _comparable(key, other.fields[key]) != _comparable(key, first.fields[key]):
            exported = first.kind == "rules" and first.rank is Rank.EXPORT
            settled = "Remove one" if first.rank is Rank.SITE_FILE else "Set it in a site file"
            raise InputError(
                f"{label(first.kind, first.fields.get('name'))} has another {key} here "
                f"than in {first.origin.of(key)}",
                _TWO_SITES if exported else f"{settled}; or, for separate sites, add --each.",
                other.origin.of(key),
            )


def _fold(group: list[Entry]) -> Entry:
    """`group` is in order of rank, so the last to give a field wins."""
    first = group[0]
    if len(group) == 1 and len(first.fields.get("addresses", ())) < 2:
        return first
    fields, places = {}, {}
    for key in FIELDS[first.kind]:
        giving = [entry for entry in group if key in entry.fields]
        if not giving:
            continue
        winners = [entry for entry in giving if entry.rank == giving[-1].rank]
        if key in ("addresses", "network", "preferred_networks"):
            # The site file's order counts, since the first address carries the data.
            ordered = sorted(giving, key=lambda entry: -entry.rank)
            fields[key] = _sum_of(key, [entry.fields[key] for entry in ordered])
        elif key == "name":
            names = [entry.fields[key] for entry in giving]
            fields[key] = max(names, key=lambda name: (address_or_none(name) is None, len(name)))
        else:
            _refuse_disagreement(key, winners)
            if first.kind == "rules" and first.rank is Rank.EXPORT:
                _refuse_disagreement(key, [one for one in giving if one.rank is Rank.EXPORT])
            fields[key] = winners[0].fields[key]
        places[key] = winners[0].origin.of(key)
    if "disks" in fields:
        # Disks and a size say the same thing, so the input of higher rank says it alone.
        last = next(
            e.fields for e in reversed(group) if "disks" in e.fields or e.fields.get("size")
        )
        beaten = {"size", "streams"} - last.keys() if "disks" in last else {"disks"}
        fields = {key: value for key, value in fields.items() if key not in beaten}
    return Entry(first.kind, fields, first.origin._replace(fields=places), group[-1].rank)


def _name_the_nameless(kind: str, entries: list[Entry]) -> None:
    numbers: dict[Hashable, int] = {}
    repeats: Counter[Hashable] = Counter()
    places: dict[AddressSet, set[str]] = defaultdict(set)
    for fields in (entry.fields for entry in entries if kind == "subnets"):
        if "network" in fields and "location" in fields:
            places[fields["network"]].add(fields["location"].casefold())
    for entry in entries:
        fields = entry.fields
        if fields.get("name"):
            continue
        if kind == "hosts" and fields.get("addresses"):
            fields["name"] = format_address(fields["addresses"][0].address)
        elif kind == "subnets" and fields.get("network"):
            fields["name"] = ", ".join(fields["network"].terms(3))
            if len(places[fields["network"]]) > 1 and "location" in fields:
                fields["name"] += f" ({fields['location']})"
        elif kind in ("rules", "links", "jobs"):
            # The same nameless entry in two files gets the same number, and so is one.
            content = frozenset((key, _comparable(key, value)) for key, value in fields.items())
            repeats[entry.origin.file, content] += 1
            number = numbers.setdefault(
                (content, repeats[entry.origin.file, content]), len(numbers) + 1
            )
            fields["name"] = f"{noun(kind).capitalize()} {number}"
        else:
            raise InputError(f"the {noun(kind)} has no name", "Give it one.", entry.origin)


def _host_aliases(entries: list[Entry]) -> dict[str, str]:
    """Short names that mean one full name, and addresses used as the name of one known host."""
    full_names: dict[str, set[str]] = defaultdict(set)
    apart: dict[str, set[str]] = defaultdict(set)
    names = {entry.fields["name"].casefold() for entry in entries}
    by_address = {name: at for name in names if (at := address_or_none(name)) is not None}
    for name in names - by_address.keys():
        if "." in name:
            full_names[short_name(name)].add(name)
    for entry in entries:
        if entry.rank is Rank.SITE_FILE:
            apart[entry.fields["name"].casefold()].add(entry.origin.file)
    aliases = {}
    for short, (full, *others) in full_names.items():
        if short in names and not others and not apart[short] & apart[full]:
            aliases[short] = full
    owners: dict[int, set[str]] = defaultdict(set)
    for entry in entries if by_address else ():
        name = entry.fields["name"].casefold()
        for interface in () if name in by_address else entry.fields.get("addresses", ()):
            owners[interface.address].add(aliases.get(name, name))
    for name, address in by_address.items():
        if len(owners[address]) == 1 and not apart[name] & apart[min(owners[address])]:
            aliases[name] = min(owners[address])
    return aliases


def _refuse_two_servers(rules: list[Entry]) -> None:
    exports: dict[str, list[Entry]] = defaultdict(list)
    for entry in rules:
        if entry.rank is Rank.EXPORT:
            exports[entry.origin.file].append(entry)
    whole = [
        (file, Counter(entry.fields["name"].casefold() for entry in entries))
        for file, entries in (exports.items() if len(exports) > 1 else ())
        if any(
            (one.fields.get("source"), one.fields.get("target")) == (ANY, PUBLIC) for one in entries
        )
    ]
    for file, names in whole[1:]:
        if names != whole[0][1]:
            differing = [quoted(name) for name in (names - whole[0][1]) + (whole[0][1] - names)]
            raise InputError(
                f"this export and {whole[0][0]} each hold the built-in rule, "
                f"but only one has {listed(differing)}",
                _TWO_SITES,
                exports[file][0].origin,
            )


def _groups(kind: str, entries: list[Entry]) -> list[list[Entry]]:
    aliases = _host_aliases(entries) if kind == "hosts" else {}
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        name = entry.fields["name"].casefold()
        by_name[aliases.get(name, name)].append(entry)
    groups = []
    for group in by_name.values():
        if len(group) == 1 or kind in ("hosts", "subnets"):
            groups.append(group)
            continue
        by_file: dict[str, list[Entry]] = defaultdict(list)
        for entry in group:
            by_file[entry.origin.file].append(entry)
        most = max(by_file.values(), key=len)
        if len(most) == 1 or (kind != "rules" and most[0].rank is Rank.EXPORT):
            groups.append(group)
        elif kind == "rules" and all(len(same) == len(most) for same in by_file.values()):
            groups += map(list, zip(*by_file.values(), strict=True))
        else:
            raise InputError(
                f"{label(kind, most[0].fields['name'])} is ambiguous: {most[0].origin} has "
                "that name too",
                "Give each its own name.",
                most[1].origin,
            )
    if len(groups) > len(by_name):
        position = {id(entry): at for at, entry in enumerate(entries)}
        groups.sort(key=lambda group: position[id(group[0])])
    return groups


def merge(entries: list[Entry]) -> dict[str, list[Entry]]:
    """The merged entries of each kind."""
    merged: dict[str, list[Entry]] = {kind: [] for kind in FIELDS}
    for entry in sorted(entries, key=lambda entry: entry.rank):
        merged[entry.kind].append(entry)
    for kind, found in merged.items():
        if kind == "settings":
            merged[kind] = [_fold(found)] if found else []
        elif kind not in ("expect", "ignore"):
            _name_the_nameless(kind, found)
            if kind == "rules":
                _refuse_two_servers(found)
            merged[kind] = [_fold(group) for group in _groups(kind, found)]
    return merged
