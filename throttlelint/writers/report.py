"""One site on one page.

Whatever depends on the hour is written out once for each set of hours in which it holds. The
page's script only chooses which of these to show, so every figure is the engine's.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..checks.audit import Audit
from ..checks.finding import Finding
from ..checks.registry import get_check
from ..checks.runner import LintResult
from ..engine import matrix
from ..engine.predict import JobCap, Prediction, predict
from ..engine.usage import UsageMeter
from ..model.addresses import PRIVATE
from ..model.week import HOUR, WEEK, Window
from .address_map import address_maps
from .html import render
from .week_charts import gantt, grid_path, usage_chart

# Beyond these a page is neither readable nor small. It says what it leaves out.
_MOST = {"rules": 400, "findings": 100, "places": 24, "jobs": 500, "pools": 12, "caps": 4000}


class _Hours:
    """Numbers the sets of hours that the page uses."""

    def __init__(self, first_shown: int) -> None:
        self.first_shown = first_shown
        self._numbers: dict[Window, int] = {}

    def number(self, window: Window) -> int:
        return self._numbers.setdefault(window, len(self._numbers))

    def shown(self, window: Window) -> bool:
        return self.first_shown * HOUR in window

    def grids(self) -> list[str]:
        starts = range(0, WEEK, HOUR)
        return ["".join("01"[start in window] for start in starts) for window in self._numbers]


class _JobCaps(NamedTuple):
    name: str
    variants: list[tuple[Window, JobCap]]


def _job_caps(prediction: Prediction, first: Sequence[str]) -> list[_JobCaps]:
    """The jobs named `first` come first, and as many others as there is room for."""
    names = [cap.name for cap in prediction.periods[0].jobs]
    urgent = set(first)
    order = sorted(range(len(names)), key=lambda place: names[place] not in urgent)
    shown, room = [], _MOST["caps"]
    for place in order[: _MOST["jobs"]]:
        alike: dict[object, list[tuple[Window, JobCap]]] = defaultdict(list)
        for hours, caps in prediction.periods:
            cap = caps[place]
            alike[cap.rate, cap.alone, *cap.streams].append((hours, cap))
        variants = [(Window.union(h for h, _ in same), same[0][1]) for same in alike.values()]
        room -= sum(min(len(cap.streams), 4) or 1 for _, cap in variants)
        if room < 0:
            break
        shown.append(_JobCaps(names[place], variants))
    return shown


def _first_hour(audit: Audit, findings: Sequence[Finding]) -> int:
    """The hour of the worst finding's witness, or else the first in the office."""
    moments = [f.witness.at for f in findings if f.witness and f.severity != "info"]
    office = audit.site.office_hours
    return (moments[0] if moments else office.first if office else 0) // HOUR


def site_page(audit: Audit, result: LintResult, meter: UsageMeter) -> str:
    site, topology, week = audit.site, audit.topology, audit.week
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in result.findings:
        groups[finding.severity, finding.check].append(finding)
    prediction = predict(topology, site.jobs, None, True)
    rules, named = site.rules[: _MOST["rules"]], {rule.name: rule for rule in site.rules}
    places, more_places = matrix.places(topology, _MOST["places"])
    charts = [
        usage_chart(one, None if one.limit else named[one.limiter.name])
        for one in meter.usage(week.warmed_up)
    ]
    ends = map(audit.directory.host_end, site.hosts)
    return render(
        "report.html",
        site=site,
        result=result,
        today=audit.today,
        files=[Path(one).name for one in site.files],
        most=_MOST,
        groups=[(get_check(check), findings) for (_, check), findings in groups.items()],
        rules=rules,
        grid_path=grid_path,
        maps=address_maps(site, rules),
        public_hosts=[f"{e.name} ({e.seen - PRIVATE})" for e in ends if e.seen - PRIVATE],
        hours=_Hours(_first_hour(audit, result.findings)),
        places=places,
        more_places=more_places,
        between=lambda one, other: matrix.between(audit.coverage, one, other),
        caps=_job_caps(prediction, [finding.subject for finding in result.findings]),
        forecast=week,
        gantt=gantt(week),
        charts=sorted(charts, key=lambda chart: -chart.fullness),
        notes=list(dict.fromkeys([*site.notes, *result.notes, *prediction.notes, *week.notes])),
        assumptions=list(
            dict.fromkeys(result.assumptions + prediction.assumptions + week.assumptions)
        ),
    )
