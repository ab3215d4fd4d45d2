"""What a name stands for: the ends of flows, and names inside address sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from .addresses import NOTHING, UNKNOWN, AddressSet
from .errors import InputError, suggest
from .notation import Interface, address_or_none, looks_like_address, parse_span
from .site import Host, Named, Repository, Site
from .words import listed, quoted

T = TypeVar("T", bound=Named)


class End(NamedTuple):
    """One end of a flow."""

    name: str
    seen: AddressSet = NOTHING
    """The addresses that rules compare. Empty where they are unknown."""
    real: tuple[Interface, ...] = ()
    """The addresses that the data may take."""
    host: Host | None = None
    repository: Repository | None = None

    def same_machine(self, other: End) -> bool:
        if self.host or other.host:
            return self.host is other.host
        return self.seen == other.seen and self.seen.size == 1 and not self.seen & UNKNOWN

    @property
    def is_internet(self) -> bool:
        return self.host is None and bool(self.seen & UNKNOWN)

    @property
    def is_network(self) -> bool:
        return bool(self.seen) and not self.real and self.host is None


def short_name(name: str) -> str:
    """The first label of a DNS name, in lower case. An address stays whole."""
    return name if looks_like_address(name) else name.partition(".")[0].casefold()


def find(name: str, among: Sequence[T], what: str) -> T:
    """The one entry of that name, whatever its case."""
    found = [one for one in among if one.name == name] or [
        one for one in among if one.name.casefold() == name.strip().casefold()
    ]
    if len(found) > 1:
        raise InputError(
            f"{len(found)} {what}s are named {quoted(name)}", "Rename one.", found[1].origin
        )
    if not found:
        names = [one.name for one in among]
        known = f"The site has {listed(names, 8)}." if names else f"The inputs hold no {what}."
        raise InputError(f"no {what} is named {quoted(name)}", suggest(name, names) + known)
    return found[0]


class Directory:
    """A site's names and addresses, indexed."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._hosts = {host.name.casefold(): host for host in site.hosts}
        self._repositories = {one.name.casefold(): one for one in site.repositories}
        self._subnets = {subnet.name.casefold(): subnet for subnet in site.subnets}
        self._ends: dict[str, End] = {}
        unknown = UNKNOWN if site.ipv6 else UNKNOWN.by_family()[0]
        self.internet = End("internet", unknown, tuple(map(Interface, unknown.bounds[::2])))

    @cached_property
    def owners(self) -> dict[int, list[Host]]:
        """The hosts that have each address."""
        owners: dict[int, list[Host]] = defaultdict(list)
        for host in self._site.hosts:
            for interface in host.usable():
                owners[interface.address].append(host)
        return dict(owners)

    @cached_property
    def _by_short_name(self) -> dict[str, list[Host]]:
        hosts: dict[str, list[Host]] = defaultdict(list)
        for host in self._site.hosts:
            hosts[short_name(host.name)].append(host)
        return hosts

    @cached_property
    def _locations(self) -> dict[str, AddressSet]:
        parts: dict[str, list[AddressSet]] = defaultdict(list)
        for subnet in self._site.subnets:
            if subnet.location:
                parts[subnet.location.casefold()].append(subnet.network)
        for host in self._site.hosts:
            if host.location:
                parts[host.location.casefold()].append(address_set_of(host.usable()))
        return {name: AddressSet.union(sets) for name, sets in parts.items()}

    def host(self, name: str) -> Host | None:
        if exact := self._hosts.get(name.casefold()):
            return exact
        near = self._by_short_name.get(short_name(name), [])
        if "." in name:
            return near[0] if len(near) == 1 and "." not in near[0].name else None
        if len(near) > 1:
            names = listed([host.name for host in near])
            raise InputError(f"{quoted(name)} is ambiguous: it fits {names}", "Give the full name.")
        return near[0] if near else None

    def host_end(self, host: Host) -> End:
        real = host.usable(self._site.ipv6)
        if host.seen_as is None:
            return End(host.name, address_set_of(real), real, host)
        seen = host.seen_as if self._site.ipv6 else host.seen_as.by_family()[0]
        return End(host.name, seen, real, host)

    def end(self, name: str) -> End:
        """A repository, a host, an address or `internet`."""
        end = self._ends.get(name)
        if end is None:
            end = self._ends[name] = self._find_end(name.strip()) or self._refuse(name, False)
        return end

    def place(self, name: str) -> End:
        """An end or, for questions about rules alone, a subnet, a range or a location."""
        name = name.strip()
        if end := self._ends.get(name) or self._find_end(name):
            return end
        if name.casefold() in self._subnets or name.casefold() in self._locations:
            return End(name, self.addresses(name))
        if looks_like_address(name):
            return End(name, AddressSet(parse_span(name)))
        return self._refuse(name, True)

    def machine(self, name: str) -> End:
        """A host, an address or `internet`: what a repository can stand on."""
        return self._find_machine(name) or self._refuse(name, False)

    def _find_end(self, name: str) -> End | None:
        repository = self._repositories.get(name.casefold())
        if repository is None:
            return self._find_machine(name)
        under = self.machine(repository.host) if repository.host else End("")
        return under._replace(name=repository.name, repository=repository)

    def _find_machine(self, name: str) -> End | None:
        address = address_or_none(name)
        if address is not None:
            owners = self.owners.get(address, ())
            if len(owners) != 1:
                return End(name, AddressSet.single(address), (Interface(address),))
            end = self.host_end(owners[0])
            named = tuple(one for one in end.real if one.address == address)
            return end._replace(name=name, real=named or end.real)
        if name.casefold() == "internet":
            return self.internet
        host = self.host(name)
        return self.host_end(host) if host else None

    def _refuse(self, name: str, networks: bool) -> End:
        if looks_like_address(name):
            parse_span(name)
        if looks_like_address(name) or name.casefold() in self._subnets:
            raise InputError(
                f"{quoted(name)} is a network, where one end is needed",
                "Give a host or one address of it.",
            )
        named: list[Named] = [*self._site.hosts, *self._site.repositories]
        named += self._site.subnets if networks else ()
        raise InputError(
            f"no host or repository is named {quoted(name)}",
            suggest(name, ["internet", *(one.name for one in named)])
            + 'Give an address or "internet", or add a list of hosts as an input.',
        )

    def addresses(self, name: str) -> AddressSet:
        """The addresses of a subnet, a location or a host."""
        key = name.casefold()
        if key in self._subnets:
            return self._subnets[key].network
        host = self.host(name) if key in self._hosts or key not in self._locations else None
        found = address_set_of(host.usable()) if host else self._locations.get(key)
        if found is None:
            known = ["any", "internet", "private", *self._subnets, *self._locations, *self._hosts]
            raise InputError(
                f"{quoted(name)} is neither an address nor a host, subnet or location",
                suggest(name, known) + "Write an address, a CIDR or first-last, or add that name.",
            )
        if not found:
            raise InputError(f"{quoted(name)} has no address", "Add its addresses to the inputs.")
        return found


def address_set_of(interfaces: Iterable[Interface]) -> AddressSet:
    return AddressSet.of((one.address, one.address + 1) for one in interfaces)
