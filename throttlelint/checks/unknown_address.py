"""An end of a job has no address.

Nobody can then tell which rules the job meets, so its cap is unknown and the forecast leaves it
out.

Example:

    hosts:
      - {name: proxy}
    jobs:
      - {name: vms, from: proxy, to: 10.2.0.5}
"""

from collections import defaultdict
from collections.abc import Iterator

from ..model.site import Host, Job, Named
from .audit import Audit
from .finding import MOST_RELATED, Finding, some

SEVERITY = "warning"
NEEDS = ("jobs",)

_REMEDIES = {
    "address": "Add a table with the columns name and ip, or the host's `ipconfig /all`.",
    "host": "Give its host or gateway in a site file: `throttlelint convert` starts one.",
}


def check(audit: Audit) -> Iterator[Finding]:
    blind: dict[Named, dict[str, Job]] = defaultdict(dict)
    for job in audit.site.jobs:
        for end in map(audit.directory.end, job.sources + job.targets):
            if not end.seen and (known := end.host or end.repository):
                blind[known][job.name] = job
    for subject, by_name in blind.items():
        jobs, lacking = list(by_name.values()), "address" if isinstance(subject, Host) else "host"
        message = f'"{subject.name}" has no {lacking}, so the cap of {some(jobs)} is unknown.'
        yield Finding("warning", subject, message, _REMEDIES[lacking], jobs[:MOST_RELATED])
