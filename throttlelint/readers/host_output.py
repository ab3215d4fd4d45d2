"""What a host says of its own addresses: ipconfig, Get-NetIPAddress, ip, ifconfig, a hosts file."""

import re
from pathlib import PurePath

from ..model import limits
from ..model.addresses import LOCAL_ONLY, AddressSet
from ..model.errors import Origin
from ..model.notation import address_or_none, format_address, looks_like_address, parse_address
from .batch import Batch, TableFormat, having
from .entries import reading
from .table import Table, refuse_long
from .tree import Record

_IPCONFIG_LINE = re.compile(r"\s+(\S.{0,80}?)(?: ?\.)*+ ?: (\S+).*")
_IPCONFIG_ADDRESS = re.compile(r"\bIPv[46]\b|\bIP[ -]Ad", re.IGNORECASE)
_IPCONFIG_NAME = re.compile(r"host ?name|nom de l.h|nombre de host|nome host", re.IGNORECASE)
_INET = re.compile(
    r"(?:^|\s)inet6? +(?:addr: ?)?([\da-f.:]+)(?:%[\w.]+)?(?:/(\d+))?", re.IGNORECASE
)
_INET_MASK = re.compile(r"(?:netmask|prefixlen|mask:) *(\S+)", re.IGNORECASE)
_NO_HOST = LOCAL_ONLY | AddressSet.parse("0.0.0.0", "224.0.0.0/3", "::", "fe00::/9", "ff00::/8")


def _add(name: str, address: str, prefix: str, origin: Origin, batch: Batch) -> None:
    """Add one address to a host, which takes the file's name if it has none."""
    written = f"{address}/{prefix}" if prefix not in ("", "0") else address
    batch.parse("hosts", {"name": name or PurePath(origin.file).stem, "addresses": written}, origin)


def read_ipconfig(text: str, origin: Origin, batch: Batch) -> bool:
    if ". . . :" not in text[:5000]:
        return False
    refuse_long(text, origin)
    name, before = "", len(batch.entries)
    lines = [(n, _IPCONFIG_LINE.fullmatch(line)) for n, line in enumerate(text.splitlines(), 1)]
    pairs = [(n, found[1], found[2].partition("(")[0]) for n, found in lines if found]
    for (line, key, value), following in zip(pairs, [*pairs[1:], (0, "", "")], strict=False):
        if _IPCONFIG_NAME.search(key):
            name = value
        elif _IPCONFIG_ADDRESS.search(key) and looks_like_address(value):
            mask = following[2] if following[2].startswith("255.") else ""
            _add(name, value, mask, origin._replace(line=line), batch)
    return len(batch.entries) > before


def read_ifconfig(text: str, origin: Origin, batch: Batch) -> bool:
    """`ifconfig -a` of Linux, AIX, Solaris and BSD, and plain `ip addr`."""
    if not re.search(r"^(\d+: \S+)?[ \t]+inet6? ", text[:100_000], re.MULTILINE | re.IGNORECASE):
        return False
    refuse_long(text, origin)
    for number, line in enumerate(text.splitlines(), 1):
        if found := _INET.search(line):
            mask = _INET_MASK.search(line)
            prefix = found[2] or (mask[1] if mask else "")
            if re.fullmatch(r"(0x)?[\da-f]{8}", prefix, re.IGNORECASE):
                prefix = format_address(int(prefix, 16))
            _add("", found[1], prefix, origin._replace(line=number), batch)
    return True


def read_ip_json(interfaces: list[Record], origin: Origin, batch: Batch) -> bool:
    found = [one for interface in interfaces for one in interface.records("addr_info") if one]
    for one in found:
        _add("", one.text("local"), one.text("prefixlen"), origin._replace(line=one.line), batch)
    return bool(found)


def read_hosts_file(text: str, origin: Origin, batch: Batch) -> bool:
    first = re.search(r"^[ \t]*([\da-fA-F.:%]+)[ \t]+[a-zA-Z]", text[:100_000], re.MULTILINE)
    if not first or address_or_none(first[1]) is None:
        return False
    refuse_long(text, origin)
    hosts: list[tuple[str, str, Origin]] = []
    local: list[tuple[str, str, Origin]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.partition("#")[0].split():
            place = origin._replace(line=number)
            with reading(place):
                address = parse_address(words[0])
            host = (words[1] if words[1:] else words[0], words[0], place)
            (local if address in _NO_HOST else hosts).append(host)
            limits.refuse_above(limits.ENTRIES, len(hosts) + len(local), "addresses", place)
    for name, written, place in hosts or local:
        _add(name, written, "", place, batch)
    return True


def _read_net_ip_address(table: Table, batch: Batch) -> None:
    for row in table.rows():
        _add(row["pscomputername"], row["ipaddress"], row["prefixlength"], row.origin, batch)


NET_IP_ADDRESS = TableFormat(
    lambda header: (
        having("ipaddress", "interfacealias|interfaceindex|addressfamily")(header)
        or header == {"ipaddress", "prefixlength"}
    ),
    _read_net_ip_address,
)
