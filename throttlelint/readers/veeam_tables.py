"""Veeam's tables other than rules, as Health Check and our collector write them."""

from collections.abc import Callable
from typing import Any

from ..model.errors import InputError
from ..model.units import parse_number
from ..model.week import parse_hour_grid
from . import values
from .batch import Batch, Component, Proxy, Store, TableFormat, VeeamJob, having
from .entries import Entry, reading
from .rule_tables import veeam_rate
from .table import Row, Table
from .veeam_schedule import prose_schedule


def task_limit(text: str) -> int | None:
    """Veeam writes 0 or -1 for no limit."""
    return None if text in ("", "0", "-1") else values.count(text)


def store_limits(tasks: str, megabytes: str) -> dict[str, Any]:
    rate = float(parse_number(megabytes or "0")) * 10**6
    return {"max_tasks": task_limit(tasks), "limit": rate if rate > 0 else None}


def _is(row: Row, column: str, default: bool = False) -> bool:
    return values.flag(row[column]) if row[column] else default


def _named(row: Row, column: str = "name") -> str:
    if not row[column]:
        raise InputError("the row has no name", "Collect the files again.")
    return values.name(row[column])


def _host_name(row: Row) -> str:
    """`Host` holds a name or, from some versions, only the name of a .NET type."""
    return "" if row["host"].lower().startswith("veeam.backup.") else row["host"]


def _server(row: Row, batch: Batch) -> None:
    batch.servers[row["id"].lower()] = Component(_named(row), row.origin)


def _proxy(row: Row, batch: Batch) -> None:
    name, host_id = _named(row), row["hostid"].lower()
    if host := _host_name(row):
        host_id = host_id or host
        batch.servers.setdefault(host_id, Component(host, row.origin))
    tasks, enabled = task_limit(row["maxtaskscount"]), not _is(row, "isdisabled")
    batch.proxies[row["id"].lower() or name] = Proxy(name, host_id, "", tasks, enabled, row.origin)


def _repository(row: Row, batch: Batch) -> None:
    name = _named(row)
    tasks = "" if _is(row, "optionsunlimitedtasks") else row["optionsmaxtasks"]
    fields = store_limits(tasks, row["optionscombineddataratelimit"])
    store = Store(name, row["hostid"].lower(), _host_name(row), [], row["type"], fields, row.origin)
    batch.stores[row["id"].lower() or name] = store
    # Export-Csv joins a list with spaces, or gives only its type.
    batch.gateways[name] += [one for one in row["gatewayhosts"].split() if "[" not in one]
    if row["sobrname"]:
        batch.extents[row["sobrname"]].append(name)


def _gateway(row: Row, batch: Batch) -> None:
    batch.gateways[_named(row, "repositoryname")].append(_named(row, "gatewayserver"))


def _scale_out(row: Row, batch: Batch) -> None:
    name = _named(row)
    batch.scale_outs[row["id"].lower() or name] = Component(name, row.origin)
    if _is(row, "enablecapacitytier"):
        digits = row["offloadwindowoptions"]
        fields = {"window": parse_hour_grid(digits)} if digits[:1].isdigit() else {}
        batch.offloads[name] = fields, row.origin


def _job(row: Row, batch: Batch) -> None:
    name = _named(row)
    scheduled = _is(row, "isjobenabled", True) and not _is(row, "isscheduledisabled")
    fields = prose_schedule(row["scheduleoptions"]) if scheduled else {}
    proxies = values.texts(row["proxyids"].lower().replace(" ", "\n"))
    repository = row["reponame"] or row["repositoryid"].lower()
    batch.jobs[name] = VeeamJob(name, row["jobtype"], repository, proxies, [], fields, row.origin)


def _past_run(row: Row, batch: Batch) -> None:
    column, unit = ("backupsizegb", 2**30) if "backupsizegb" in row else ("backupsize", 1)
    # A program wrote this number, so a comma in it can only be the decimal one.
    size = float(parse_number(row[column].replace(",", ".") or "0")) * unit
    if size > 0 and row["status"].lower() != "failed":
        batch.run_sizes[row["jobname"].casefold()][row["creationtime"]] = size


def _registry_key(row: Row, batch: Batch) -> None:
    if row["keyname"].lower() == "cloudconnectquotaallocationmode":
        batch.parse("settings", {"quota_mode": row["value"]}, row.origin)


def _tenant(row: Row, batch: Batch) -> None:
    fields: dict[str, Any] = {"name": _named(row)}
    fields["max_tasks"] = task_limit(row["maxconcurrenttask"])
    if _is(row, "throttlingenabled"):
        if row["throttlingunit"].isdigit():
            raise InputError(
                "the tenant's unit is a number, whose meaning Veeam does not publish",
                "Export the tenants with Export-Csv, or use `throttlelint collector`.",
            )
        value = row["throttlingvalue"].replace(",", ".")
        fields["limit"] = veeam_rate(value, row["throttlingunit"])
    batch.add(Entry("tenants", fields, row.origin))


def _preferred_network(row: Row, batch: Batch) -> None:
    network = f"{row['ipaddress']}/{row.first('subnetmask', 'cidrnotation').rpartition('/')[2]}"
    batch.parse("settings", {"preferred_networks": network}, row.origin)


def _cloud_gateway(row: Row, batch: Batch) -> None:
    """Its `IPAddress` is the outside of a NAT or a DNS name, and so not the host's own."""
    batch.parse("hosts", {"name": _named(row)}, row.origin)


def _format(read_row: Callable[[Row, Batch], None], *columns: str) -> TableFormat:
    def read(table: Table, batch: Batch) -> None:
        for row in table.rows():
            with reading(row.origin):
                read_row(row, batch)

    return TableFormat(having(*columns), read)


FORMATS = (
    _format(_server, "id", "name", "physhostid|apiversion"),
    _format(_proxy, "name", "hostid|host", "maxtaskscount"),
    _format(_repository, "name", "hostid", "path|fullpath|sobrname|optionsmaxtasks|typedisplay"),
    _format(_gateway, "repositoryname", "gatewayserver"),
    _format(_scale_out, "name", "enablecapacitytier"),
    _format(_job, "name", "jobtype", "reponame"),
    _format(_past_run, "jobname", "creationtime", "backupsizegb|backupsize"),
    _format(_registry_key, "keyname", "value"),
    _format(_tenant, "name", "throttlingenabled", "maxconcurrenttask"),
    _format(_preferred_network, "ipaddress", "cidrnotation"),
    _format(_cloud_gateway, "name", "networkmode", "incomingport"),
)
