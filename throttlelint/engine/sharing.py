"""The one allocator: it splits each limit among the running streams, then the capacities."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple, cast

from ..model.site import Job, Rule
from .fairness import Capacity, Flow, share
from .topology import QUOTA, Limiter, LimitKind, Resource, Route, Topology


class Pool:
    """A limit that is split equally among its sharers, whether or not they use their share."""

    __slots__ = ("groups", "jobs", "limit", "limiter", "sharers", "tenants")

    def __init__(self, limiter: Limiter, limit: float) -> None:
        self.limiter = limiter
        self.limit = limit
        """Infinite while a rule does not throttle."""
        self.sharers = 0
        self.tenants: Counter[str] = Counter()
        """The streams of each tenant that is one sharer."""
        self.jobs: dict[str, None] = {}
        self.groups: dict[Group, None] = {}


class Share(NamedTuple):
    """A stream's part of a pool: one sharer's part, split among that sharer's streams."""

    pool: Pool
    streams: int = 1
    tenant: str = ""
    """Where a tenant is the sharer, the pool counts its streams."""

    @property
    def divisor(self) -> int:
        return self.pool.tenants[self.tenant] if self.tenant else self.streams


class _Key(NamedTuple):
    resources: tuple[Resource, ...]
    shares: tuple[Share, ...]
    own_limit: float
    own_kind: LimitKind


class Group(Flow):
    """Streams, of any jobs, that meet the same limits in the same way."""

    __slots__ = ("key", "tightest")

    def __init__(self, key: _Key, capacities: tuple[Capacity, ...]) -> None:
        super().__init__(capacities)
        self.key = key
        self.tightest: Share | None = None

    def find_ceiling(self) -> bool:
        """Set the ceiling, and say whether it or its cause changed."""
        ceiling, tightest = inf, None
        for one in self.key.shares:
            pool, streams, tenant = one
            value = pool.limit / pool.sharers / (pool.tenants[tenant] if tenant else streams)
            if value < ceiling:
                ceiling, tightest = value, one
        if self.key.own_limit < ceiling:
            ceiling, tightest = self.key.own_limit, None
        changed = ceiling != self.ceiling or tightest is not self.tightest
        self.ceiling, self.tightest = ceiling, tightest
        return changed

    @property
    def limiter(self) -> Limiter | None:
        """What sets the rate. A job's own limit has no name here: see `named_for`."""
        if self.bottleneck:
            return self.bottleneck.resource.limiter
        if self.tightest:
            return self.tightest.pool.limiter
        return Limiter(self.key.own_kind, "") if self.rate < inf else None


def named_for(job: Job, limiter: Limiter) -> Limiter:
    if limiter.name:
        return limiter
    return Limiter(limiter.kind, job.tenant if job.tenant and limiter.kind == "quota" else job.name)


class _Claim(NamedTuple):
    """What one job adds to a pool: sharers, or else streams of its tenant."""

    pool: Pool
    amount: int
    tenant: str


class Allocator:
    """Tell it which streams run and what time it is; `rebalance` then sets every group's rate."""

    def __init__(self, topology: Topology, rules: Sequence[Rule], moment: float = 0) -> None:
        self._topology = topology
        self._rules = rules
        self._moment = moment
        self._rule_pools: dict[int, Pool] = {}
        self._other_pools: dict[tuple[Limiter, bool], Pool] = {}
        self._capacities: dict[Resource, Capacity] = {}
        self._groups: dict[_Key, Group] = {}
        self._placed: dict[str, tuple[list[tuple[Group, int]], list[_Claim]]] = {}
        self._changed_pools: dict[Pool, None] = {}
        self._changed_groups: dict[Group, None] = {}

    def set_time(self, moment: float) -> None:
        self._moment = moment
        for place, pool in self._rule_pools.items():
            limit = self._rules[place].limit_at(moment) or inf
            if limit != pool.limit:
                pool.limit = limit
                self._changed_pools[pool] = None

    def _rule_pool(self, place: int) -> Pool:
        if place not in self._rule_pools:
            rule = self._rules[place]
            limit = rule.limit_at(self._moment) or inf
            self._rule_pools[place] = Pool(Limiter("rule", rule.name), limit)
        return self._rule_pools[place]

    def _stream_pools(self, job: Job, route: Route) -> Iterator[Pool]:
        """The limits that are split by stream: the repositories' and the tenant's."""
        tenant = self._topology.tenant(job) if job.kind == "backup" else None
        owners = (route.target.repository, route.source.repository, tenant)
        for role, owner in enumerate(owners):
            if owner and owner.limit:
                limiter = Limiter("tenant" if owner is tenant else "repository", owner.name)
                # A repository's readers have a pool of their own.
                yield self._other_pools.setdefault((limiter, role == 1), Pool(limiter, owner.limit))

    def _own_limit(self, job: Job, streams: int) -> tuple[float, LimitKind]:
        limit: tuple[float, LimitKind] = (job.limit / streams if job.limit else inf, "job")
        if self._topology.has_quota(job) and limit[0] > QUOTA:
            limit = QUOTA, "quota"
        if job.stream_speed and job.stream_speed < limit[0]:
            limit = job.stream_speed, "source"
        return limit

    def set_streams(self, job: Job, running: Mapping[Route, int]) -> list[Group]:
        """Replace the job's running streams. Returns the group of each route."""
        self._count(job, *self._placed.pop(job.name, ([], [])), sign=-1)
        if not running:
            return []
        tenant = self._topology.tenant(job)
        sharer = tenant.name if tenant and tenant.kind == "cloud-connect" else ""
        by_job = not sharer and self._topology.site.split == "job"
        under: dict[int, int] = {}
        for route, streams in running.items():
            for place in route.rules:
                under[place] = under.get(place, 0) + streams
        claims = [_Claim(self._rule_pool(p), 1 if by_job else n, sharer) for p, n in under.items()]
        own_limit = self._own_limit(job, sum(running.values()))
        members = []
        for route, streams in running.items():
            shares = [
                Share(self._rule_pools[p], under[p] if by_job else 1, sharer) for p in route.rules
            ]
            for pool in self._stream_pools(job, route):
                shares.append(Share(pool))
                claims.append(_Claim(pool, streams, ""))
            members.append((self._group(_Key(route.resources, tuple(shares), *own_limit)), streams))
        self._placed[job.name] = members, claims
        self._count(job, members, claims, sign=1)
        return [group for group, _ in members]

    def _group(self, key: _Key) -> Group:
        group = self._groups.get(key)
        if group is None:
            for resource in key.resources:
                if resource not in self._capacities:
                    self._capacities[resource] = Capacity(resource)
            capacities = tuple(map(self._capacities.__getitem__, key.resources))
            group = self._groups[key] = Group(key, capacities)
            for one in key.shares:
                one.pool.groups[group] = None
        return group

    def _count(
        self, job: Job, members: list[tuple[Group, int]], claims: list[_Claim], sign: int
    ) -> None:
        for group, streams in members:
            group.streams += sign * streams
            self._changed_groups[group] = None
        for pool, amount, tenant in claims:
            if tenant:
                was_sharer = pool.tenants[tenant] > 0
                pool.tenants[tenant] += sign * amount
                pool.sharers += (pool.tenants[tenant] > 0) - was_sharer
            else:
                pool.sharers += sign * amount
            if sign > 0:
                pool.jobs[job.name] = None
            else:
                pool.jobs.pop(job.name, None)
            if pool.limit < inf:
                self._changed_pools[pool] = None

    def rebalance(self) -> list[Group]:
        """Bring the rates up to date. Returns the groups that may have changed."""
        changed = self._changed_groups
        for group in changed:
            if group.streams:
                group.find_ceiling()
            else:
                del self._groups[group.key]
                for one in group.key.shares:
                    one.pool.groups.pop(group, None)
        affected: dict[Group, None] = {}
        for pool in self._changed_pools:
            affected.update(pool.groups)
        for group in affected:
            if group not in changed and group.find_ceiling():
                changed[group] = None
        self._changed_pools, self._changed_groups = {}, {}
        return cast("list[Group]", share(changed))
