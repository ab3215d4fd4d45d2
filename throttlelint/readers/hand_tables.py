"""Tables that people make: hosts, subnets, jobs, and the sheets that `convert` writes."""

import re
from collections.abc import Iterable, Mapping, Set

from ..model.errors import InputError, Origin, suggest
from ..model.notation import looks_like_address
from ..model.words import quoted
from . import values
from .batch import Batch, TableFormat, having
from .entries import FIELDS, Rank, reading
from .rule_tables import read_rules
from .table import Line, Row, Table, column_key, find_table

_HOST_NAME = ("name", "hostname", "host", "server", "servername", "computername", "fqdn")
_ADDRESS = re.compile(r"(ip(v[46])?(address(es)?|addr|s)?|address(es)?)\d?")
_NETWORK = ("network", "cidr", "prefix", "subnet")
_MASK = ("mask", "subnetmask", "netmask", "prefixlength")
_LOCATION = ("location", "site")
_JOB_ALIASES = {
    "job": "name",
    "jobname": "name",
    "source": "from",
    "target": "to",
    "destination": "to",
    "backupsize": "size",
    "starttime": "start",
    "schedule": "start",
    "finishby": "deadline",
    "bandwidthlimit": "limit",
    "active": "enabled",
}
_JOB_HINTS = {
    "size": "size",
    "start": "start starts begin begins",
    "deadline": "deadline due",
    "limit": "limit bandwidth throttle",
    "streams": "streams channels",
}
_NOT_ITS_OWN = {
    "gateway",
    "gw",
    "router",
    "dns",
    "ntp",
    "nat",
    "ilo",
    "idrac",
    "ipmi",
    "bmc",
    "old",
    "mask",
}
_QUANTITIES = ("size", "limit", "streamspeed", "capacity", "throughput")


def _fields(kind: str, row: Row) -> dict[str, object]:
    return {key: row[key.replace("_", "")] for key in FIELDS[kind]}


def _quoting(row: Row, written: Mapping[str, object]) -> Origin:
    """The row's place, quoting only the cells that we know: another may hold a secret."""
    cells = (
        " ".join(one) if isinstance(one, list) else str(one) for one in written.values() if one
    )
    return Origin(*row.origin[:3], ",".join(cells)[:300])


def _columns(kind: str) -> set[str]:
    return set(map(column_key, FIELDS[kind]))


def _with_mask(address: str, mask: str) -> str:
    fits = mask and "/" not in address and (":" not in address or "." not in mask)
    return f"{address}/{mask.lstrip('/')}" if fits else address


def _has_address(cell: str) -> bool:
    return bool(re.search(r"\d\.\d+\.|::|:\w+:", cell))


def _has_hosts(header: Set[str]) -> bool:
    return not header.isdisjoint(_HOST_NAME) and any(map(_ADDRESS.fullmatch, header))


def _read_hosts(table: Table, batch: Batch, rank: Rank = Rank.TABLE) -> None:
    address_columns = [
        key
        for column, key in enumerate(table.columns)
        if _ADDRESS.fullmatch(key) or table.words(column) & (_NOT_ITS_OWN | {"ip"}) == {"ip"}
    ]
    table.refuse_near_misses({"seenas", "maxtasks", "throughput", "location"})
    above = ""
    for row in table.rows(*_QUANTITIES):
        name = row.first(*_HOST_NAME)
        if above and not name:
            raise InputError(
                f"the row has no name, so it is ambiguous whether it belongs to {quoted(above)}",
                "Repeat that name, or give the row its own.",
                row.origin,
            )
        above = name
        cells = [
            row[key] for key in address_columns if _ADDRESS.fullmatch(key) or _has_address(row[key])
        ]
        addresses = [
            one for c in cells if c.lower() not in _NO_ADDRESS for one in values.split_addresses(c)
        ]
        mask = row.first(*_MASK)
        written = _fields("hosts", row) | {
            "name": name,
            "addresses": [_with_mask(address, mask) for address in addresses],
            "location": row.first(*_LOCATION),
        }
        batch.parse("hosts", written, _quoting(row, written), rank)


_NO_ADDRESS = ("", "-", "n/a", "unknown", "dhcp")


def _read_subnets(table: Table, batch: Batch, rank: Rank = Rank.TABLE) -> None:
    for row in table.rows():
        cells = [row[column] for column in _NETWORK if row[column]]
        lengths = [cell for cell in cells if re.fullmatch(r"/?\d{1,3}", cell)]
        cells = [cell for cell in cells if cell not in lengths]
        # `Subnet` may hold the name, beside a `CIDR` column.
        cells.sort(key=lambda cell: not looks_like_address(cell))
        network = _with_mask(cells[0], row.first(*_MASK) or "".join(lengths)) if cells else ""
        if re.fullmatch(r"[\d.]+\.0", network) and rank is Rank.TABLE:
            raise InputError(
                f"the subnet {network} has no size", f"Write it as {network}/24.", row.origin
            )
        name = row["name"] or (cells[1] if cells[1:] else "")
        written = {"name": name, "network": network, "location": row.first(*_LOCATION)}
        batch.parse("subnets", written, _quoting(row, written), rank)


def _has_jobs(header: Set[str]) -> bool:
    keys = {_JOB_ALIASES.get(column, column) for column in header}
    if {"from", "to"} <= header or ({"from", "to"} <= keys and header & {"job", "jobname"}):
        return "name" in keys
    # Without ends, only a table of nothing but our own keys is surely meant for imported jobs.
    ours = keys <= _columns("jobs") | {"", "notes", "comment"}
    return (
        ours and "name" in keys and bool(keys & {"size", "disks", "start", "deadline", "streams"})
    )


def _schedule(row: Row) -> dict[str, str]:
    """People often keep a job's days, and whether it is on, in columns of their own."""
    with reading(row.origin, "enabled"):
        if row["enabled"] and not values.flag(row["enabled"]):
            return {"start": "", "after": ""}
    return {"start": f"{row['days']} {row['start']}"} if row["days"] and row["start"] else {}


def _read_jobs(table: Table, batch: Batch) -> None:
    table.rename({old: new for old, new in _JOB_ALIASES.items() if new not in table.columns})
    _read_plain("jobs", table, batch, Rank.TABLE)


def _read_plain(kind: str, table: Table, batch: Batch, rank: Rank) -> None:
    sized = {"size": ""} if "disks" in table.columns else {}
    table.refuse_near_misses(_columns(kind), _JOB_HINTS | sized if kind == "jobs" else None)
    for row in table.rows(*_QUANTITIES):
        written = _fields(kind, row)
        if kind == "jobs":
            written |= _schedule(row)
        if kind == "links" and row["and"]:
            written["between"] = [row["between"], row["and"]]
        batch.parse(kind, written, _quoting(row, written), rank)


def _read_settings(table: Table, batch: Batch) -> None:
    for row in table.rows():
        key = row["setting"].lower().replace(" ", "_")
        if key not in FIELDS["settings"]:
            remedy = suggest(key, FIELDS["settings"])
            raise InputError(f"{quoted(key)} is not a setting", remedy.strip(), row.origin)
        batch.parse("settings", {key: row["value"]}, row.origin, Rank.SITE_FILE)


def read_site_sheet(lines: Iterable[Line], origin: Origin, batch: Batch) -> bool:
    """Read a sheet that is named and laid out as one of the site file's lists."""
    kind = origin.sheet.strip().lower()
    if kind not in FIELDS:
        return False
    keys = ["setting", "value"] if kind == "settings" else list(map(column_key, FIELDS[kind]))
    table = find_table(lines, origin, having(*keys[:2]))
    if table is None:
        return False
    if kind == "settings":
        _read_settings(table, batch)
    elif reader := {"hosts": _read_hosts, "subnets": _read_subnets, "rules": read_rules}.get(kind):
        reader(table, batch, Rank.SITE_FILE)
    else:
        _read_plain(kind, table, batch, Rank.SITE_FILE)
    return True


JOBS = TableFormat(_has_jobs, _read_jobs)
HOSTS = TableFormat(_has_hosts, _read_hosts)
SUBNETS = TableFormat(
    lambda header: not header.isdisjoint(_NETWORK) and "vm" not in header, _read_subnets
)
LINKS = TableFormat(
    having("between", "capacity"),
    lambda table, batch: _read_plain("links", table, batch, Rank.TABLE),
)
