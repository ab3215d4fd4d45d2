"""Address inventories: NetBox, RVTools and phpIPAM."""

from ..model.errors import Origin
from ..model.words import counted
from . import values
from .batch import Batch, TableFormat, having
from .table import Row, Table
from .tree import Record

# A container only groups prefixes, and a deprecated or reserved entry is not in use.
_NOT_IN_USE = ("container", "deprecated", "reserved")


def _netbox(rows: list[Row], origin: Origin, batch: Batch) -> None:
    used = [row for row in rows if row["status"].lower() not in _NOT_IN_USE]
    if len(used) < len(rows):
        passed = counted(len(rows) - len(used), "NetBox entry", "NetBox entries")
        batch.notes.append(f"{origin.file}: left out {passed} ({', '.join(_NOT_IN_USE)}).")
    for row in used:
        row.update({key: "" for key, cell in row.items() if cell == "—"})
        if address := row.first("ipaddress", "address"):
            name = row.first("parent", "device", "virtualmachine", "dnsname")
            batch.parse("hosts", {"name": name, "addresses": address}, row.origin)
        else:
            vrf = "" if row["vrf"].lower() in ("", "global") else f" in {row['vrf']}"
            name, location = vrf and row["prefix"] + vrf, row.first("scope", "site")
            written = {"name": name, "network": row["prefix"], "location": location}
            batch.parse("subnets", written, row.origin)


def read_netbox_api(tree: Record, origin: Origin, batch: Batch) -> bool:
    results = tree.records("results")
    if not results or not any(key in results[0] for key in ("address", "prefix")):
        return False
    rows = []
    for result in results:
        owners = [
            f"{interface}.{owner}.name"
            for interface in ("assigned_object", "interface")
            for owner in ("device", "virtual_machine")
        ]
        row = Row(
            address=result.text("address"),
            parent=result.text(*owners, "dns_name"),
            prefix=result.text("prefix"),
            scope=result.text("scope.name", "site.name"),
            vrf=result.text("vrf.name"),
            status=result.text("status.label", "status"),
        )
        row.origin = origin._replace(line=result.line)
        rows.append(row)
    _netbox(rows, origin, batch)
    kind = "NetBox addresses" if "address" in results[0] else "NetBox prefixes"
    batch.count_page(kind, len(results), tree.text("count"), origin)
    return True


def _read_rvtools(table: Table, batch: Batch) -> None:
    for row in table.rows():
        cells = values.split_addresses([row["ipv4address"], row["ipv6address"], row["ipaddress"]])
        addresses = [cell for cell in cells if cell.lower() != "unknown"]
        batch.parse("hosts", {"name": row["vm"], "addresses": addresses}, row.origin)


def _read_phpipam(table: Table, batch: Batch) -> None:
    for row in table.rows():
        batch.parse("hosts", {"name": row["hostname"], "addresses": row["ipaddress"]}, row.origin)
        if "/" in row["subnet"]:
            batch.parse("subnets", {"network": row["subnet"].split()[0]}, row.origin)


NETBOX = TableFormat(
    lambda header: (
        having("ipaddress|address", "status", "dnsname")(header)
        or having("prefix", "status", "vrf")(header)
    ),
    lambda table, batch: _netbox(list(table.rows()), table.origin, batch),
)
RVTOOLS = TableFormat(having("vm", "ipv4address|ipv6address|ipaddress"), _read_rvtools)
PHPIPAM = TableFormat(having("section", "ipaddress", "hostname", "subnet"), _read_phpipam)
