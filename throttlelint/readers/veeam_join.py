"""Joins Veeam's components, which point at each other by id, into hosts, repositories and jobs."""

import re
from collections import Counter
from typing import Any

from ..model.errors import Origin
from ..model.words import counted, listed, quoted
from .batch import Batch, Proxy, Store, VeeamJob
from .entries import Entry

_CLOUD = re.compile(r"amazons3|azure(blob|storage|archive)|google|ibm|wasabi|vault|^cloud$", re.I)
_NOT_FROM_A_PROXY = re.compile(r"copy|sync|agent|endpoint|tape|log|plugin|sure|entra|^cloudb", re.I)
_PLATFORMS = {"vsphere": "ViProxy", "clouddirector": "ViProxy", "hyperv": "HvProxy"}
_ID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")


class _Join:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.stores = {store.name.casefold() for store in batch.stores.values()}
        self.extents = {name.casefold(): names for name, names in batch.extents.items()}

    def add(self, kind: str, fields: dict[str, Any], origin: Origin) -> None:
        given = {key: value for key, value in fields.items() if value not in (None, (), "")}
        self.batch.add(Entry(kind, given, origin))

    def server(self, key: str) -> str:
        return self.batch.servers[key].name if key in self.batch.servers else ""

    def proxy_host(self, proxy: Proxy) -> str:
        return self.server(proxy.host_id) or proxy.name

    def store_host(self, store: Store) -> str:
        gateways = [*filter(None, map(self.server, store.gateway_ids))]
        gateways = list(dict.fromkeys(gateways + self.batch.gateways.get(store.name, [])))
        if len(gateways) > 1:
            self.batch.notes.append(
                f"Repository {quoted(store.name)} has the gateways {listed(gateways)}; "
                "the first stands for them all."
            )
        if not gateways and _CLOUD.search(store.type):
            return "internet"
        host = gateways[0] if gateways else self.server(store.host_id) or store.host_name
        if host:
            self.add("hosts", {"name": host}, store.origin)
        return host

    def repositories(self, key: str, origin: Origin) -> tuple[str, ...]:
        """What a job that names this repository or scale-out repository may write to."""
        known = self.batch.stores.get(key) or self.batch.scale_outs.get(key)
        name = known.name if known else key
        if not name or _ID.fullmatch(name):
            return ()
        names = tuple(dict.fromkeys(self.extents.get(name.casefold(), [name])))
        for one in names:
            if one.casefold() not in self.stores:
                self.add("repositories", {"name": one}, origin)
        return names

    def sources(self, job: VeeamJob) -> tuple[str, ...]:
        jobs, proxies = self.batch.jobs, self.batch.proxies
        if job.copies:
            keys = [jobs[key].repository if key in jobs else key for key in job.copies]
            names = [name for key in keys for name in self.repositories(key, job.origin)]
        elif job.proxies:
            names = [self.proxy_host(proxies[key]) for key in job.proxies if key in proxies]
        elif _NOT_FROM_A_PROXY.search(job.type):
            names = []
        else:
            wanted = [
                kind for start, kind in _PLATFORMS.items() if job.type.lower().startswith(start)
            ]
            names = [
                self.proxy_host(proxy)
                for proxy in proxies.values()
                if proxy.enabled and (not wanted or proxy.platform in ("", *wanted))
            ]
        return tuple(dict.fromkeys(names))

    def job(self, job: VeeamJob, names: set[str]) -> None:
        # A replica's repository holds only its metadata; the data goes to another proxy.
        targets = (
            () if "replica" in job.type.lower() else self.repositories(job.repository, job.origin)
        )
        fields = {"name": job.name, "from": self.sources(job), "to": targets} | job.fields
        if sizes := sorted(self.batch.run_sizes.get(job.name.casefold(), {}).values()):
            fields["size"] = sizes[len(sizes) // 2]
        if (after := job.fields.get("after")) and after.casefold() not in names:
            self.batch.notes.append(
                f"Job {quoted(job.name)} follows {quoted(after)}, which is not in the list."
            )
            del fields["after"]
        self.add("jobs", fields, job.origin)


def join_components(batch: Batch) -> None:
    join = _Join(batch)
    for server in batch.servers.values():
        join.add("hosts", {"name": server.name}, server.origin)
    slots: Counter[str] = Counter()
    for proxy in batch.proxies.values():
        slots[join.proxy_host(proxy)] += (proxy.max_tasks or 0) * proxy.enabled
    for proxy in batch.proxies.values():
        host = join.proxy_host(proxy)
        join.add("hosts", {"name": host, "max_tasks": slots[host] or None}, proxy.origin)
    for store in batch.stores.values():
        fields = {"name": store.name, "host": join.store_host(store)} | store.fields
        join.add("repositories", fields, store.origin)
    for scale_out in batch.scale_outs.values():
        join.repositories(scale_out.name, scale_out.origin)
    names = {job.name.casefold() for job in batch.jobs.values()}
    for job in batch.jobs.values():
        join.job(job, names)
    for name, (window, origin) in batch.offloads.items():
        offload = {"name": f"{name} offload", "from": join.repositories(name, origin)}
        join.add("jobs", offload | {"to": ("internet",), "outside": "pause"} | window, origin)
    if sized := len(names & batch.run_sizes.keys()):
        batch.notes.append(f"The size of {counted(sized, 'job')} is the median of past runs.")
    batch.notes += [
        f"{origin.file}: the list is partial, with {read:,} of {total:,} {kind}. "
        "Save its other pages too, or the answers will leave them out."
        for kind, (read, total, origin) in batch.pages.items()
        if read < total
    ]
