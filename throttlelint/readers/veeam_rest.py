"""Replies of Veeam's REST API."""

from ..model.errors import InputError, Origin
from . import values
from .batch import Batch, Component, Proxy, Store, VeeamJob
from .entries import label, reading
from .rule_tables import read_rules
from .table import object_table
from .tree import Record
from .veeam_schedule import rest_digits, rest_schedule, rest_window
from .veeam_tables import store_limits, task_limit


def flatten_window(record: Record, origin: Origin) -> Record:
    """Turn a rule's `days` into the digits that every other export has."""
    if record.dig("throttlingEnabled") and record.dig("throttlingWindowEnabled") is True:
        with reading(origin._replace(line=record.line), label("rules", record.text("name"))):
            if digits := rest_digits(record, "throttlingWindowOptions"):
                record["throttlingwindowoptions"] = digits
    return record


def _read_traffic_rules(tree: Record, origin: Origin, batch: Batch) -> None:
    rules = tree.records("trafficRules")
    if len(rules) != len(tree["trafficrules"]):
        raise InputError("trafficRules holds something that is no rule", "Save it again.", origin)
    read_rules(object_table([(r.line, flatten_window(r, origin)) for r in rules], origin), batch)
    if tree.dig("preferredNetworks.isEnabled") is not False:
        for one in tree.records("preferredNetworks.networks"):
            network = f"{one.text('ipAddress')}/{one.text('subnetMask', 'cidrNotation')}"
            batch.parse("settings", {"preferred_networks": network}, origin._replace(line=one.line))


def _gateway_ids(record: Record) -> list[str]:
    """Each type of repository keeps `gatewayServerIds` in another place."""
    found = record.texts("gatewayServerIds")
    for value in record.values():
        found += _gateway_ids(value) if isinstance(value, Record) else []
    return [one.lower() for one in found]


def _read_item(item: Record, origin: Origin, batch: Batch) -> str | None:
    """Read one item of a list, and return what kind of list it belongs to."""
    name, kind = values.name(item.text("name")), item.text("type")
    key = item.text("id").lower() or name
    if not name:
        return None
    if "ipaddresses" in item:
        batch.parse("hosts", {"name": name, "addresses": item.texts("ipAddresses")}, origin)
        return "computers"
    if "performancetier" in item:
        batch.scale_outs[key] = Component(name, origin)
        for extent in item.records("performanceTier.performanceExtents"):
            batch.extents[name].append(extent.text("name", "id"))
        if item.dig("capacityTier.isEnabled") is True:
            batch.offloads[name] = (
                {"window": rest_window(item, "capacityTier.offloadWindow")},
                origin,
            )
        return "scale-out repositories"
    if item.dig("server.hostId") or kind.endswith("Proxy"):
        host, tasks = (
            item.text("server.hostId").lower(),
            task_limit(item.text("server.maxTaskCount")),
        )
        if host_name := item.text("server.hostName"):
            batch.servers.setdefault(host, Component(host_name, origin))
        batch.proxies[key] = Proxy(name, host, kind, tasks, True, origin)
        return "proxies"
    if item.keys() & {"isdisabled", "schedule", "storage"}:
        repository = item.text(
            "storage.backupRepositoryId",
            "target.backupRepositoryId",
            "backupRepository.backupRepositoryId",
        )
        automatic = item.dig("storage.backupProxies.autoSelectEnabled") is True
        proxies = [] if automatic else item.texts("storage.backupProxies.proxyIds")
        copied = [
            source.text("id").lower()
            for path in ("jobs", "repositories")
            for source in item.records(f"sourceObjects.includes.{path}")
        ]
        proxies, fields = [one.lower() for one in proxies], rest_schedule(item)
        batch.jobs[key] = VeeamJob(name, kind, repository.lower(), proxies, copied, fields, origin)
        return "jobs"
    if kind.endswith("Host") or item.keys() & {"credentialsid", "vihosttype"}:
        batch.servers[key] = Component(name, origin)
        return "servers"
    if item.keys() & {"repository", "uniqueid", "share", "bucket", "container", "account"}:
        settings = item["repository"] if isinstance(item.get("repository"), Record) else item
        fields = store_limits(
            "" if settings.dig("taskLimitEnabled") is False else settings.text("maxTaskCount"),
            ""
            if settings.dig("readWriteLimitEnabled") is False
            else settings.text("readWriteRate"),
        )
        host = item.text("hostId").lower()
        batch.stores[key] = Store(name, host, "", _gateway_ids(item), kind, fields, origin)
        return "repositories"
    return None


def read_rest(tree: Record, origin: Origin, batch: Batch) -> bool:
    if isinstance(tree.get("trafficrules"), list):
        _read_traffic_rules(tree, origin, batch)
        return True
    if not isinstance(tree.get("data"), list):
        return False
    kinds = []
    for item in tree.records("data"):
        place = origin._replace(line=item.line)
        with reading(place):
            kinds.append((_read_item(item, place, batch), place))
    known = next((kind for kind, _ in kinds if kind), None)
    if known:
        batch.count_page(known, len(kinds), tree.text("pagination.total"), origin)
        batch.notes += [
            f"{place}: left out an item that is not one of the {known}."
            for kind, place in kinds
            if kind is None
        ]
    return bool(known) or (not kinds and "pagination" in tree)
