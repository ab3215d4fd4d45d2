"""A site in the site file's own keys and notation, with what is still to fill in."""

from collections.abc import Callable, Sequence
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from ..model.addresses import AddressSet
from ..model.notation import format_span
from ..model.schedule import format_starts
from ..model.site import Host, Job, Rule, Site
from ..model.units import exact_rate, exact_size
from ..model.week import ALWAYS, Window

T = TypeVar("T")
Fields = dict[str, Any]


class Gap(NamedTuple):
    """A value that the inputs lack."""

    hint: str


class Document(NamedTuple):
    settings: Fields
    lists: dict[str, list[Fields]]

    @property
    def gaps(self) -> int:
        entries = (self.settings, *(fields for some in self.lists.values() for fields in some))
        return sum(isinstance(value, Gap) for fields in entries for value in fields.values())


def _given(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value not in (None, [], "")}


def _if(write: Callable[[T], str], value: T | None) -> str | None:
    return None if value is None else write(value)


def _in_bytes(rate: float) -> str:
    return exact_rate(rate, in_bytes=True)


def _one_or_list(items: Sequence[str]) -> str | list[str]:
    return items[0] if len(items) == 1 and "\n" not in items[0] else list(items)


def _set(addresses: AddressSet) -> str | list[str]:
    return _one_or_list(addresses.terms())


def _window(window: Window) -> str | None:
    return None if window == ALWAYS else str(window)


def _host(host: Host) -> Fields:
    return {
        "name": host.name,
        "addresses": list(map(str, host.addresses)) or Gap("as in 10.1.0.5/24"),
        "seen_as": host.seen_as and _set(host.seen_as),
        "location": host.location,
        "max_tasks": host.max_tasks,
        "throughput": _if(_in_bytes, host.throughput),
    }


def _rule(rule: Rule) -> Fields:
    unthrottle = Gap('the console\'s "Unthrottle to" rate, or none')
    return {
        "name": rule.name,
        "source": _set(rule.source),
        "target": _set(rule.target),
        "limit": _if(exact_rate, rule.limit),
        "window": _window(rule.window),
        "otherwise": unthrottle if rule.otherwise_unknown else _if(exact_rate, rule.otherwise),
        "encrypt": rule.encrypt,
        "restores": rule.restores or None,
        "imported": rule.otherwise_unknown or None,
    }


def _job(job: Job) -> Fields:
    size = _if(exact_size, job.size) or Gap("what one run sends, as in 500 GB")
    start = _one_or_list(format_starts(job.start))
    return {
        "name": job.name,
        "from": _one_or_list(job.sources) or Gap("the proxy, host or repository that sends"),
        "to": _one_or_list(job.targets) or Gap("the repository or host that receives"),
        "kind": job.kind if job.kind != "backup" else None,
        "tenant": job.tenant,
        "streams": job.streams if job.streams > 1 and not job.disks else None,
        "size": None if job.disks else size,
        "disks": list(map(exact_size, job.disks)),
        "limit": _if(exact_rate, job.limit),
        "stream_speed": _if(_in_bytes, job.stream_speed),
        "max_tasks": job.max_tasks,
        "start": start if start or job.after else Gap("as in mon-fri 22:00"),
        "after": job.after,
        "deadline": _if(str, job.deadline),
        "window": _window(job.window),
        "outside": job.outside if job.outside != "stop" else None,
    }


def _lists(site: Site) -> dict[str, list[Fields]]:
    return {
        "subnets": [
            {
                "name": one.name,
                "network": _one_or_list(list(starmap(format_span, one.network.spans()))),
                "location": one.location,
            }
            for one in site.subnets
        ],
        "hosts": list(map(_host, site.hosts)),
        "repositories": [
            {
                "name": one.name,
                "host": one.host or Gap("its server or gateway, or internet"),
                "limit": _if(_in_bytes, one.limit),
                "max_tasks": one.max_tasks,
            }
            for one in site.repositories
        ],
        "tenants": [
            {
                "name": t.name,
                "kind": t.kind,
                "limit": _if(exact_rate, t.limit),
                "max_tasks": t.max_tasks,
            }
            for t in site.tenants
        ],
        "links": [
            {
                "name": one.name,
                "between": list(map(_set, one.between)),
                "capacity": exact_rate(one.capacity),
            }
            for one in site.links
        ],
        "rules": list(map(_rule, site.rules)),
        "jobs": list(map(_job, site.jobs)),
        "expect": [
            {
                "name": one.name,
                "from": one.source,
                "to": one.target,
                "at_least": _if(exact_rate, one.at_least),
                "at_most": _if(exact_rate, one.at_most),
                "window": _window(one.window),
            }
            for one in site.expect
        ],
        "ignore": [
            {
                "check": one.check,
                "subject": one.subject,
                "reason": one.reason,
                "until": _if(str, one.until),
            }
            for one in site.ignore
        ],
    }


def site_document(site: Site) -> Document:
    usual = Site()
    mode = (
        Gap("CloudConnectQuotaAllocationMode; 0 if the registry lacks it") if site.tenants else None
    )
    settings = {
        "version": 1,
        "split": site.split if site.split != usual.split else None,
        "quota_mode": mode if site.quota_mode is None else site.quota_mode,
        "ipv6": None if site.ipv6 else False,
        "office_hours": str(site.office_hours) if site.office_hours != usual.office_hours else None,
        "preferred_networks": site.preferred_networks.terms(),
    }
    lists = {kind: list(map(_given, entries)) for kind, entries in _lists(site).items()}
    return Document(_given(settings), lists)


def rules_document(rules: Sequence[Rule]) -> Document:
    """Rules to lay over an export, so one that must not throttle says so."""
    entries = [_given(_rule(rule) | ({} if rule.limit else {"limit": "none"})) for rule in rules]
    return Document({"version": 1}, {"rules": entries})
