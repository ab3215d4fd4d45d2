"""The library's calls on a loaded site, small and large: `python benchmarks/library.py`."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import inputs

import throttlelint

FLOW = {"source": "host30", "target": "repo1"}
CALLS = {
    "explain": partial(throttlelint.explain, **FLOW),
    "predict, one flow": partial(throttlelint.predict, **FLOW, streams=4),
    "predict, all jobs": throttlelint.predict,
    "match": throttlelint.match,
    "diagnose": partial(throttlelint.diagnose, **FLOW, rate="12 MB/s"),
    "forecast": throttlelint.forecast,
    "lint": throttlelint.lint,
}


def cost(call):
    return (
        f"{min(timeit.repeat(call, 'import gc; gc.enable()', number=1, repeat=3)) * 1000:,.2f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        paths = [
            inputs.estate(Path(folder, str(size[0])), *size)
            for size in ((40, 10, 20), (2000, 200, 500))
        ]
        print(
            "| Call | 40 hosts, 10 rules, 20 jobs | 2,000 hosts, 200 rules, 500 jobs |\n|---|---|---|"
        )
        print("| load |", " | ".join(cost(partial(throttlelint.load, path)) for path in paths), "|")
        sites = list(map(throttlelint.load, paths))
    for name, call in CALLS.items():
        print(f"| {name} |", " | ".join(cost(partial(call, site)) for site in sites), "|")
