"""From merged entries to a site: names are resolved, and what cannot be is refused."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from ..model import limits
from ..model.addresses import AddressSet
from ..model.directory import Directory, find
from ..model.errors import InputError, suggest
from ..model.notation import Interface, address_or_none
from ..model.site import (
    BrokenRule,
    Expectation,
    Host,
    Ignore,
    Job,
    Link,
    Repository,
    Rule,
    Site,
    Subnet,
    Tenant,
)
from ..model.week import ALWAYS
from ..model.words import quoted
from .entries import Entry, label, reading
from .values import Unresolved


def resolve(value: AddressSet | Unresolved, directory: Directory) -> AddressSet:
    if isinstance(value, AddressSet):
        return value
    return AddressSet.union([value.addresses, *map(directory.addresses, value.names)])


def _reading(entry: Entry, key: str) -> Any:
    return reading(entry.origin.of(key), f"{label(entry.kind, entry.fields.get('name'))}, {key}")


def _require(entry: Entry, *keys: str) -> None:
    for key in keys:
        if not entry.fields.get(key):
            subject = label(entry.kind, entry.fields.get("name"))
            raise InputError(f"{subject} has no {key}", f'Give it "{key}".', entry.origin)


def _subnet(entry: Entry) -> Subnet:
    _require(entry, "network")
    return Subnet(**entry.fields, origin=entry.origin)


def _host(entry: Entry) -> Host:
    fields = {key: value for key, value in entry.fields.items() if key != "seen_as"}
    if fields["name"].casefold() == "internet":
        raise InputError('a host cannot be named "internet"', "Rename it.", entry.origin)
    address = address_or_none(fields["name"])
    known = fields.get("addresses", ())
    if address is not None and all(one.address != address for one in known):
        fields["addresses"] = (*known, Interface(address))
    return Host(**fields, origin=entry.origin)


def _with_seen_as(host: Host, entry: Entry, directory: Directory) -> Host:
    if "seen_as" not in entry.fields:
        return host
    with _reading(entry, "seen_as"):
        return replace(host, seen_as=resolve(entry.fields["seen_as"], directory))


def _link(entry: Entry, directory: Directory) -> Link:
    _require(entry, "between", "capacity")
    with _reading(entry, "between"):
        one, other = (resolve(side, directory) for side in entry.fields["between"])
        if one == other or (one & other and not (one <= other or other <= one)):
            raise InputError(
                f"the sides overlap in {one & other}",
                "Make the sides separate, or one a smaller part of the other.",
            )
    return Link(entry.fields["name"], (one, other), entry.fields["capacity"], origin=entry.origin)


def _rule(entry: Entry, directory: Directory, others: Sequence[Entry]) -> Rule | list[BrokenRule]:
    fields, origin = dict(entry.fields), entry.origin
    for key in ("source", "target"):
        if type(fields.get(key)) is AddressSet:
            continue
        if key not in fields:
            named = [one.fields["name"] for one in others[:1000] if key in one.fields]
            fields[key] = InputError(
                "it is missing, and no other input has a rule of that name",
                suggest(fields["name"], named) + "Give both sides, or add the export as an input.",
            )
        elif isinstance(fields[key], Unresolved):
            try:
                fields[key] = resolve(fields[key], directory)
            except InputError as error:
                fields[key] = error
    faults = [key for key, value in fields.items() if isinstance(value, InputError)]
    if not faults:
        imported = fields.pop("imported", False) and "otherwise" not in fields
        unknown = imported and bool(fields.get("limit")) and fields.get("window", ALWAYS) != ALWAYS
        rule = Rule(**fields, otherwise_unknown=unknown, origin=origin)
        if rule.boxes():
            return rule
        faults = ["target"]
        fields["target"] = InputError(
            "it shares no IP family with the source", "Make both sides IPv4, or both IPv6."
        )
    broken: dict[str, BrokenRule] = {}
    for key in faults:
        part: Literal["range", "limit"] = "range" if key in ("source", "target") else "limit"
        fault = fields[key].at(origin.of(key), f"{label('rules', fields['name'])}, {key}")
        broken.setdefault(part, BrokenRule(fields["name"], part, fault, origin=origin))
    return list(broken.values())


def _candidates(entry: Entry, key: str, directory: Directory) -> tuple[str, ...]:
    """The names of an end. A cell is split at commas only where it is not itself a name."""
    names: list[str] = []
    for written in entry.fields.get(key, ()):
        try:
            directory.end(written)
            names.append(written)
        except InputError:
            with _reading(entry, key):
                for part in filter(None, map(str.strip, re.split("[,;]", written))):
                    directory.end(part)
                    names.append(part)
                limits.refuse_above(limits.CANDIDATES, len(names), "candidates for one end")
    return tuple(names)


def _job(entry: Entry, directory: Directory) -> Job:
    fields = {key: value for key, value in entry.fields.items() if key not in ("from", "to")}
    if disks := fields.get("disks"):
        size, streams = fields.pop("size", None), fields.setdefault("streams", len(disks))
        if streams != len(disks) or (size and not math.isclose(size, sum(disks), rel_tol=0.01)):
            raise InputError(
                f"{label('jobs', fields['name'])}: its disks disagree with its size or streams",
                "Give disks alone, or size and streams.",
                entry.origin.of("disks"),
            )
    sources, targets = _candidates(entry, "from", directory), _candidates(entry, "to", directory)
    return Job(**fields, sources=sources, targets=targets, origin=entry.origin)


def _check_references(site: Site) -> None:
    tenants = {tenant.name.casefold() for tenant in site.tenants}
    jobs = {job.name.casefold(): job for job in site.jobs}
    settled: set[str] = set()
    for job in site.jobs:
        if job.tenant and job.tenant.casefold() not in tenants:
            with reading(job.origin.of("tenant"), label("jobs", job.name)):
                find(job.tenant, site.tenants, "tenant")
        chain: set[str] = set()
        while job.after and job.name not in settled:
            with reading(job.origin.of("after"), label("jobs", job.name)):
                if job.name in chain:
                    raise InputError(
                        f"it follows {quoted(job.after)}, and so in the end itself",
                        'Give one job of the chain a start in place of "after".',
                    )
                chain.add(job.name)
                job = jobs.get(job.after.casefold()) or find(job.after, site.jobs, "job")
        settled |= chain


def _expectation(entry: Entry, directory: Directory) -> Expectation:
    _require(entry, "from", "to")
    fields = dict(entry.fields)
    if not (fields.get("at_least") or fields.get("at_most")):
        raise InputError(
            "the expectation expects nothing", "Give at_least or at_most.", entry.origin
        )
    for key in ("from", "to"):
        with _reading(entry, key):
            directory.place(fields[key])
    source, target = fields.pop("from"), fields.pop("to")
    fields.setdefault("name", f"{source} → {target}")
    return Expectation(**fields, source=source, target=target, origin=entry.origin)


def _ignore(entry: Entry) -> Ignore:
    _require(entry, "check")
    return Ignore(**entry.fields, origin=entry.origin)


def build(merged: dict[str, list[Entry]]) -> Site:
    settings = {key: value for entry in merged["settings"] for key, value in entry.fields.items()}
    settings.pop("version", None)
    preferred = settings.pop("preferred_networks", AddressSet())
    site = Site(
        **settings,
        subnets=tuple(map(_subnet, merged["subnets"])),
        hosts=tuple(map(_host, merged["hosts"])),
        repositories=tuple(Repository(**e.fields, origin=e.origin) for e in merged["repositories"]),
        tenants=tuple(Tenant(**entry.fields, origin=entry.origin) for entry in merged["tenants"]),
    )
    directory = Directory(site)
    for entry in merged["repositories"]:
        if "host" in entry.fields:
            with _reading(entry, "host"):
                directory.machine(entry.fields["host"])
    for entry in merged["settings"]:
        with reading(entry.origin.of("preferred_networks"), "preferred_networks"):
            preferred = resolve(preferred, directory)
    rules = [_rule(entry, directory, merged["rules"]) for entry in merged["rules"]]
    hosts = zip(site.hosts, merged["hosts"], strict=True)
    site = replace(
        site,
        preferred_networks=preferred,
        hosts=tuple(_with_seen_as(host, entry, directory) for host, entry in hosts),
        links=tuple(_link(entry, directory) for entry in merged["links"]),
        rules=tuple(rule for rule in rules if isinstance(rule, Rule)),
        broken_rules=tuple(one for rule in rules if isinstance(rule, list) for one in rule),
        jobs=tuple(_job(entry, directory) for entry in merged["jobs"]),
        expect=tuple(dict.fromkeys(_expectation(entry, directory) for entry in merged["expect"])),
        ignore=tuple(dict.fromkeys(map(_ignore, merged["ignore"]))),
    )
    _check_references(site)
    return site
