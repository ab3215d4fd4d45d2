"""Timing whole processes."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

THROTTLELINT = Path(sys.executable).with_name("throttlelint")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(*command, output, budget=3.0, timeout=None):
    """The best wall time of as many runs as fit the budget, with GNU time's peak memory."""
    costs = []
    while sum(cost.seconds for cost in costs) < budget:
        with tempfile.NamedTemporaryFile("r") as report, output.open("wb") as printed:
            limited = ["timeout", str(timeout)] if timeout else []
            timed = ["time", "-f", "%M", "-o", report.name, *limited, *map(str, command)]
            start = time.perf_counter()
            done = subprocess.run(timed, stdout=printed, stderr=subprocess.PIPE, text=True)
            seconds = time.perf_counter() - start
            if done.returncode > 1 or "Traceback" in done.stderr:
                raise RuntimeError(done.stderr.strip() or f"no end within {timeout} s")
            costs.append(Cost(seconds, int(report.read().split()[-1]) / 1000))
    return min(costs)
