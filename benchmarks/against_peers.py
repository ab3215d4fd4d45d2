"""throttlelint beside its peers: `python benchmarks/against_peers.py [NAME...]`.

Both sides are whole processes that read and write files, and their answers must agree.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import inputs
from measure import THROTTLELINT, Cost, measure

PEERS = Path(__file__).with_name("peers.py")
# SimGrid's bindings come with the system's Python, not from PyPI.
SIMGRID_PYTHON = os.environ.get("SIMGRID_PYTHON", "/usr/bin/python3")
OURS, THEIRS = Path("ours.out"), Path("theirs.out")


def ours(*arguments):
    return measure(THROTTLELINT, *arguments, output=OURS, budget=5)


def peer(name, *paths, python=sys.executable):
    return measure(python, PEERS, name, THEIRS, *paths, output=Path("peer.log"), budget=5)


def row(work, our_cost, name, their_cost, least_speed_up, most_megabytes=None):
    ratio = their_cost.seconds / our_cost.seconds
    met = ratio >= least_speed_up and our_cost.megabytes <= (most_megabytes or 10**6)

    def words(speed_up):
        return f"{speed_up:.3g} × faster" if speed_up >= 1 else f"{1 / speed_up:.3g} × its time"

    target = words(least_speed_up) + (f", {most_megabytes} MB" if most_megabytes else "")
    cells = (
        *(
            work,
            f"{our_cost.seconds:.2f} s, {our_cost.megabytes:.0f} MB",
            f"{name}, {their_cost.seconds:.2f} s",
        ),
        *(words(ratio), target, "yes" if met else "NO"),
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def redundant_rules():
    findings = json.loads(OURS.read_bytes())["findings"]
    return {
        one["subject"] for one in findings if one["check"] in ("shadowed-rule", "duplicate-rule")
    }


def start_up():
    rules = inputs.export(Path("10.csv"), 10, windows=True)
    row(
        "`lint`, 10 rules",
        ours("lint", rules),
        "a bare typer command",
        peer("bare_typer"),
        1 / 1.75,
    )


def lint_cidrs():
    rules = inputs.export(Path("cidrs.csv"), 5000, "cidrs", rising=True)
    costs = ours("lint", rules, "--format", "json"), peer("aerleon_shades", rules)
    assert redundant_rules() == set(THEIRS.read_text().split()) != set()
    row("`lint`, 5,000 CIDR rules", costs[0], "aerleon's shade check", costs[1], 30)


def lint_ranges():
    rules = inputs.export(Path("ranges.csv"), 10_000, windows=True)
    costs = ours("lint", rules, "--format", "json"), peer("netaddr_pairs", rules)
    assert redundant_rules() == set(THEIRS.read_text().split()) != set()
    row("`lint`, 10,000 ranges with windows", costs[0], "netaddr, pair by pair", costs[1], 30, 400)


def match():
    paths = inputs.export(Path("wide.csv"), 1000, "wide"), inputs.flows(Path("flows.csv"), 100_000)
    cost = ours("match", paths[0], "--flows", paths[1], "--format", "csv")
    for name, speed_up in (("intervaltree", 8), ("pytricia", 1 / 2)):
        their_cost = peer(f"{name}_match", *paths)
        answers = (
            [row[:4] for row in csv.reader(path.read_text().splitlines())]
            for path in (OURS, THEIRS)
        )
        assert next(answers) == next(answers)
        row("`match`, 100,000 flows × 1,000 rules", cost, name, their_cost, speed_up)


def generate():
    prefixes = inputs.prefixes(Path("prefixes.txt"), 1_000_000)
    costs = (
        ours("generate", "--target", prefixes, "--format", "cidr"),
        peer("netaddr_merge", prefixes),
    )
    assert OURS.read_bytes() == THEIRS.read_bytes()
    row(
        "`generate --target`, 1,000,000 prefixes",
        costs[0],
        "`netaddr.cidr_merge`",
        costs[1],
        8,
        300,
    )


def forecast():
    site = inputs.burst(Path("burst.json"), 10_000)
    costs = (
        ours("forecast", site, "--format", "json"),
        peer("simgrid_forecast", site, python=SIMGRID_PYTHON),
    )
    theirs = dict(line.split() for line in THEIRS.read_text().splitlines())
    runs = json.loads(OURS.read_bytes())["runs"]
    apart = max(abs(run["finish"] - float(theirs[run["job"]])) for run in runs)
    assert len(runs) == len(theirs) and apart < 1e-3, apart
    row(
        f"`forecast`, 10,000 runs (at most {apart * 1e3:.2g} ms apart)",
        costs[0],
        "SimGrid",
        costs[1],
        2,
    )


def diagnose():
    log = inputs.log(Path("mover.log"), 10**9)
    needles = (
        "Kbps",
        "IncreaseStgSizeLimit",
        "Waiting for quota increase",
        "Primary bottleneck",
        "Load: Source",
    )
    patterns = [part for needle in needles for part in ("-e", needle)]
    costs = ours("diagnose", log), measure("grep", "-c", *patterns, log, output=THEIRS, budget=5)
    assert f"({int(THEIRS.read_text()) // 6 * 5:,} times)" in OURS.read_text()
    row("`diagnose`, a 1 GB log", costs[0], "`grep -c`", costs[1], 1 / 5, 100)


def each():
    Path("sites").mkdir()
    sites = [inputs.export(Path(f"sites/{n:03}.csv"), 10, "wide", True, seed=n) for n in range(500)]
    cost = ours("lint", "--each", "sites", "--format", "json")
    expected, seconds = json.loads(OURS.read_bytes())["findings"], 0
    for site in sites:
        seconds += measure(
            THROTTLELINT, "lint", site, "--format", "json", output=THEIRS, budget=1e-9
        ).seconds
        assert json.loads(THEIRS.read_bytes())["findings"] == [
            one for one in expected if one["site"] == site.stem
        ]
    row("`lint --each`, 500 sites", cost, "a call for each", Cost(seconds, 0), 20)


BENCHMARKS = start_up, lint_cidrs, lint_ranges, match, generate, forecast, diagnose, each

if __name__ == "__main__":
    # An installed package has its bytecode, so a checkout must too.
    subprocess.run(
        [sys.executable, "-m", "compileall", "-q", PEERS.parent.parent / "throttlelint"], check=True
    )
    print("| Work | throttlelint | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for benchmark in BENCHMARKS:
            if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
                benchmark()
