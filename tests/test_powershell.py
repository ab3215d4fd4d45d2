"""The scripts, in real PowerShell against stand-in cmdlets."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from support import HOUR, MBIT, RULES, WEEK, answer, program, run

import throttlelint
from throttlelint.engine.matching import lowest_at

EXPORT = RULES / "branch-office" / "rules.csv"
REPLACE = ("--replace", "Internet", "--source", "10.1.0.0/24")
STEP = """
function Step($Name, [scriptblock]$Action) {
    $before, $failure = $global:Changes, ''
    try { & $Action *> $null } catch { $failure = "$_" }
    Get-VBRNetworkTrafficRule | Export-Csv "$Name.csv"
    $names = @(Get-VBRNetworkTrafficRule | ForEach-Object Name)
    @{ failure = $failure; changes = $global:Changes - $before; names = $names } | ConvertTo-Json | Set-Content "$Name.json"
}
"""


@pytest.fixture
def server(tmp_path):
    """Runs named steps in one session. Gives each step's failure, changes, names and rules."""
    pwsh = program("pwsh")

    def play(**steps):
        lines = [
            f". '{Path(__file__).with_name('stand_in.ps1')}'",
            STEP,
            f"$Export = '{EXPORT}'",
            "Reset-Server $Export",
        ]
        lines += [f"Step {name} {{ {action} }}" for name, action in steps.items()]
        (tmp_path / "play.ps1").write_text("\n".join(lines))
        subprocess.run(
            [pwsh, "-NoProfile", "-NonInteractive", "-File", "play.ps1"], cwd=tmp_path, check=True
        )
        return [
            json.loads((tmp_path / f"{name}.json").read_bytes())
            | {"site": throttlelint.load(tmp_path / f"{name}.csv")}
            for name in steps
        ]

    return play


@pytest.fixture
def script(tmp_path):
    def generate(*options):
        result = run("generate", *options, "--output", tmp_path / "change.ps1")
        assert result.code == 0, result.err
        assert (tmp_path / "change.ps1").read_bytes().isascii()

    return generate


def test_a_replacement_is_tried_applied_repeated_and_rolled_back(script, server):
    script(EXPORT, *REPLACE)
    first = throttlelint.load(EXPORT)
    tried, applied, again, tried_back, back, back_again = server(
        tried="./change.ps1 -WhatIf",
        applied="./change.ps1",
        again="./change.ps1",
        tried_back="./change.ps1 -Rollback -WhatIf",
        back="./change.ps1 -Rollback",
        back_again="./change.ps1 -Rollback",
    )
    steps = tried, applied, again, tried_back, back, back_again
    assert [(step["failure"], step["changes"]) for step in steps] == [
        ("", n) for n in (0, 8, 0, 0, 8, 0)
    ]
    wanted = throttlelint.generate(first, replace="Internet", source="10.1.0.0/24").rules_to_set()
    assert (
        throttlelint.diff(
            applied["site"], replace(first, rules=(*wanted, *first.rules[1:]))
        ).changes
        == []
    )
    assert (applied["site"].rules[0].limit, applied["site"].rules[0].encrypt) == (None, True)
    assert back["site"] == first


def test_nights_otherwise_and_fractions_hold_at_every_hour(script, server):
    options = "--target", "8.0.0.0/8", "--limit", "12.3 Mbps", "--window", "fri-mon 22:00-06:00"
    assert (
        "whole number"
        in run("generate", "--source", "10.0.0.1", *options, "--format", "powershell").err
    )
    script(
        EXPORT,
        "--otherwise",
        "Branch by day=2.5 MB/s",
        "--replace",
        "Branch by day",
        *options[:2],
        *options[4:],
        "--limit",
        "1.2 Mbps",
    )
    (applied,) = server(applied="./change.ps1")
    assert applied["failure"] == ""
    new = applied["site"].rules[3:]
    for moment in range(0, WEEK, HOUR):
        evening = (moment - 6 * HOUR) % WEEK
        night = evening // (24 * HOUR) in (4, 5, 6, 0) and evening % (24 * HOUR) >= 16 * HOUR
        assert lowest_at(new, moment)[0] == (1.2 * MBIT if night else 20 * MBIT)
        assert sum(rule.limit_at(moment) is not None for rule in new) == 1


def test_whatever_goes_wrong_the_old_rule_keeps_throttling(script, server):
    script(EXPORT, *REPLACE, "--window", "mon-fri 08:00-18:00")
    *failed, drifted, taken = server(
        halfway="$global:Fault.AtChange = 4; ./change.ps1",
        last="Reset-Server $Export; $global:Fault.AtChange = 8; ./change.ps1",
        inverted="Reset-Server $Export; $global:Fault.Inverts = $true; ./change.ps1",
        drifted="Reset-Server $Export; $global:Rules[0].ThrottlingValue = 90; ./change.ps1",
        taken="Reset-Server $Export; $global:Rules[2].Name = 'Public 7'; ./change.ps1",
    )
    assert ["busy" in step["failure"] for step in failed] == [True, True, False]
    assert "not stored as asked: hours" in failed[2]["failure"]
    assert all(step["site"] == throttlelint.load(EXPORT) for step in failed)
    assert "differs from the export in: limit" in drifted["failure"]
    assert "already on the server" in taken["failure"]
    assert len(drifted["names"]) == len(taken["names"]) == 3


def test_any_name_reaches_the_server_unchanged(script, server):
    name = "a'b\"c‘d’e‚f‛g“h” $(throw 1) `n #> [x]*\r\nnext 😀 ü"
    script("--source", "fd00::/64", "--limit", "1 Gbps", "--name", name)
    applied, again, back = server(
        applied="./change.ps1", again="./change.ps1", back="./change.ps1 -Rollback"
    )
    assert (applied["failure"], applied["names"][3:]) == ("", [name])
    assert (again["changes"], len(back["names"])) == (0, 3)


def test_the_collectors_folder_goes_through_predict(server, tmp_path):
    run("collector", "--output", tmp_path / "collect.ps1")
    collected, again = server(
        collected="./collect.ps1 -Folder out", again="./collect.ps1 -Folder out"
    )
    assert (collected["failure"], collected["changes"]) == ("", 0)
    assert "not empty" in again["failure"]
    folder = tmp_path / "out"
    assert not any("s3cret" in path.read_text("utf-8") for path in folder.iterdir())
    jobs = answer("predict", folder, "--at", "mon 10:00")["periods"][0]["jobs"]
    assert [(job["streams"][0]["to"], job["rate"]) for job in jobs] == [
        ("Main", 25 * MBIT),
        ("Extent", 25 * MBIT),
    ]
    site = throttlelint.load(folder)
    assert (site.rules, site.quota_mode, site.tenants[0].limit) == (
        throttlelint.load(EXPORT).rules,
        2,
        1.5e6,
    )
    assert (site.notes, len(site.jobs[0].start), len(site.hosts[1].addresses)) == ((), 7, 1)
