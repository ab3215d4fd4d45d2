"""Every command at a usual size and at ten times it: `python benchmarks/at_scale.py [WORD...]`.

A growth near 10 is linear. Words choose the rows whose title has them all.
"""

import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import inputs
from measure import THROTTLELINT, measure

FLOW = "--from 10.128.0.1 --to 10.128.0.2"
WORK = {
    "1,000 IPv6 rules": [
        "lint {ipv6}",
        "match {ipv6} --flows {flows6} --format json",
        "diff {ipv6} {ipv6_edited}",
    ],
    "500 rules that all overlap": [
        *(
            "lint {overlapping}",
            "lint {overlapping} --format sarif",
            f"explain {{overlapping}} {FLOW}",
        ),
        *(
            f"predict {{overlapping}} {FLOW}",
            "diff {overlapping} {overlapping_edited}",
            "report {overlapping}",
        ),
    ],
    "500 crossing strips": ["lint {strips}", "diff {strips} {strips_edited}"],
    "100 rules against 100 others": ["diff {few} {few_others}"],
    "2,000 hosts, 200 rules, a week of 500 jobs": [
        *(
            "lint {estate}",
            "lint {estate} --format junit",
            "predict {estate}",
            "predict {estate} --format json",
        ),
        *(
            "match {estate}",
            "forecast {estate}",
            "forecast {estate} --format json",
            "plan {estate} --rule Internet",
        ),
        *(
            "diagnose {estate} --rate 12MB/s",
            "report {estate}",
            "generate {estate} --replace Internet --format powershell",
        ),
        *("convert {estate}", "convert {estate} --format xlsx", "convert {workbook} --format json"),
    ],
}


@cache
def make(name, scale):
    path = Path(f"{name}{scale}")
    if name.endswith("_edited"):
        text = make(name.removesuffix("_edited"), scale).read_text()
        path.write_text(text.replace("MbitPerSec,10,", "MbitPerSec,15,", 5))
    elif name == "workbook":
        measure(
            THROTTLELINT,
            "convert",
            make("estate", scale),
            "--format",
            "xlsx",
            output=path,
            budget=1e-9,
        )
    else:
        {
            "ipv6": lambda: inputs.export(path, 1000 * scale, windows=True, address=inputs.v6),
            "flows6": lambda: inputs.flows(path, 10_000 * scale, inputs.v6),
            "overlapping": lambda: inputs.export(path, 500 * scale, "overlapping", True),
            "strips": lambda: inputs.export(path, 500 * scale, "strips"),
            "few": lambda: inputs.export(path, 100 * scale, windows=True),
            "few_others": lambda: inputs.export(path, 100 * scale, windows=True, seed=2),
            "estate": lambda: inputs.estate(path, 2000 * scale, 200 * scale, 500 * scale),
        }[name]()
    return path


def cost(command, scale):
    words = [make(word[1:-1], scale) if word[0] == "{" else word for word in command.split()]
    return measure(THROTTLELINT, *words, output=Path("out"), budget=1, timeout=120)


if __name__ == "__main__":
    print("| Input | Command | Usual size | Ten times | Growth |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for title, commands in WORK.items():
            for command in commands:
                if all(word in f"{title} {command}" for word in sys.argv[1:]):
                    name, *options = command.split()
                    name += f" ({options[-1]})" * ("--format" in options) + " from xlsx" * (
                        "{workbook}" in options
                    )
                    try:
                        usual, large = cost(command, 1), cost(command, 10)
                    except RuntimeError as error:
                        print(f"| {title} | {name} | {error} | | |", flush=True)
                        continue
                    figures = (
                        f"{usual.seconds:.2f} s | {large.seconds:.1f} s, {large.megabytes:.0f} MB"
                    )
                    print(
                        f"| {title} | {name} | {figures} | {large.seconds / usual.seconds:.1f} |",
                        flush=True,
                    )
