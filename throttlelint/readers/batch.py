"""Everything read so far: entries, and Veeam's components, which are joined by id later."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from ..model import limits
from ..model.errors import Origin
from ..model.logs import Clue
from .entries import Entry, Rank, parse_entry
from .table import HeaderTest, Table


class Component(NamedTuple):
    name: str
    origin: Origin


class Proxy(NamedTuple):
    name: str
    host_id: str
    platform: str
    max_tasks: int | None
    enabled: bool
    origin: Origin


class Store(NamedTuple):
    name: str
    host_id: str
    host_name: str
    gateway_ids: list[str]
    type: str
    fields: dict[str, Any]
    origin: Origin


class VeeamJob(NamedTuple):
    name: str
    type: str
    repository: str
    """An id or a name."""
    proxies: list[str]
    """Ids or names. Empty for automatic choice."""
    copies: list[str]
    """Ids of the jobs or repositories that a copy job reads."""
    fields: dict[str, Any]
    origin: Origin


class Batch:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._rules = 0
        self.notes: list[str] = []
        self.clues: list[Clue] = []
        self.logs = 0
        self.servers: dict[str, Component] = {}
        self.proxies: dict[str, Proxy] = {}
        self.stores: dict[str, Store] = {}
        self.jobs: dict[str, VeeamJob] = {}
        self.gateways: dict[str, list[str]] = defaultdict(list)
        """Gateway servers by repository name."""
        self.extents: dict[str, list[str]] = defaultdict(list)
        """Extents by the name of their scale-out repository."""
        self.scale_outs: dict[str, Component] = {}
        self.offloads: dict[str, tuple[dict[str, Any], Origin]] = {}
        self.run_sizes: dict[str, dict[str, float]] = defaultdict(dict)
        """Bytes by job name and the run's creation time."""
        self.pages: dict[str, tuple[int, int, Origin]] = {}
        """For each kind of paged list: items read, items on the server, and a file."""

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._rules += entry.kind == "rules"
        limits.refuse_above(limits.RULES, self._rules, "rules", entry.origin)
        limits.refuse_above(limits.ENTRIES, len(self.entries), "entries in one site", entry.origin)

    def parse(
        self, kind: str, written: dict[str, Any], origin: Origin, rank: Rank = Rank.EXPORT
    ) -> None:
        self.add(parse_entry(kind, written, origin, rank))

    def count_page(self, kind: str, items: int, total: str, origin: Origin) -> None:
        if total.isdecimal() and len(total) < 10:
            before = self.pages[kind][0] if kind in self.pages else 0
            self.pages[kind] = before + items, int(total), origin


class TableFormat(NamedTuple):
    fits: HeaderTest
    read: Callable[[Table, Batch], None]


def having(*columns: str) -> HeaderTest:
    """A test for headers with all these columns, where `a|b` is either of two."""
    wanted = [column.split("|") for column in columns]
    return lambda header: not any(map(header.isdisjoint, wanted))
