"""The storage quota holds a tenant's streams below every other limit.

In its default mode Veeam grants each stream 512 MiB every 15 seconds, which is 34.1 MiB/s on any
hardware, and the console blames the target (Veeam KB4217). If the server has another mode, set
`quota_mode` in the site file.

Example:

    tenants:
      - {name: acme}
    jobs:
      - {name: vms, from: 10.1.0.5, to: 10.2.0.5, tenant: acme, size: 1 TiB}
"""

from collections.abc import Iterator
from dataclasses import replace

from ..engine.matching import periods
from ..engine.predict import Together
from ..engine.suspects import QUOTA_REMEDY
from ..engine.topology import Topology
from ..model.units import format_both
from .audit import Audit, flow
from .finding import Finding

SEVERITY = "warning"
NEEDS = ("tenants", "jobs")


def check(audit: Audit) -> Iterator[Finding]:
    topology, site = audit.topology, audit.site
    lifted = Topology(replace(site, quota_mode=2))
    for job in filter(topology.has_quota, site.jobs):
        held = Together(topology, [job])
        for hours in periods(topology.rules_of([job])):
            held.set_time(hours.first)
            routes = [
                route for (route, _), group in held.streams[0] if group.limiter == ("quota", "")
            ]
            if not routes or not (rate := held.rate(0)):
                continue
            free = Together(lifted, [job])
            free.set_time(hours.first)
            better = free.rate(0)
            if better and better <= rate:
                continue
            gain = (
                f"it could reach {format_both(better)}, {better / rate:.3g} times as much"
                if better
                else "nothing else would limit it"
            )
            assumed = " (quota_mode 0 is assumed)" * (site.quota_mode is None)
            yield Finding(
                "warning",
                job,
                f'The quota{assumed} holds each stream of job "{job.name}" to 34.1 MiB/s, '
                "and the job "
                f"to {format_both(rate)}. Without it, {gain}.",
                QUOTA_REMEDY,
                list(filter(None, [topology.tenant(job)])),
                flow(routes[0], hours.first),
            )
            break
