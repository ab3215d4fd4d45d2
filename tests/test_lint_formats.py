import csv
import io
import json
from xml.etree import ElementTree

import jsonschema
import pytest
from support import RULES, answer, refusal, run, sample

BRANCH = RULES / "branch-office"
FORMATS = ("text", "json", "csv", "junit", "sarif")
ODD_NAME = 'rules: [{name: "=1+1 <b>&\\e[2J\\n[x](y)", source: 10.0.0.1, target: 10.0.0.2}]'


@pytest.mark.parametrize("form", FORMATS)
def test_the_exit_code_follows_the_findings_and_not_the_format(form):
    def code(path, *options):
        return run("lint", path, "--format", form, *options).code

    warned = RULES / "altavault.yaml"
    assert [code(BRANCH), code(BRANCH, "--fail-on", "never")] == [1, 0]
    assert [
        code(warned),
        code(warned, "--fail-on", "warning"),
        code(warned, "--fail-on", "info"),
    ] == [0, 1, 1]


def test_text_quotes_both_rules_and_ends_with_what_was_checked():
    text = run("lint", BRANCH, "--select", "shadowed-rule,quota-ceiling").out
    assert "rules.csv:4\n   | 10.2.0.20," in text
    assert "rules.csv:3\n   | 10.2.0.0," in text
    assert 'witness: explain --from 10.2.0.20 --to 10.1.0.10 --at "mon 08:00"' in text
    assert "otherwise no limit shown in the export" in text
    assert text.endswith(
        "1 check ran; 1 lacked their input:\n  no tenants were given: quota-ceiling\n"
    )


def test_a_thousand_overlapping_rules_give_one_page(write):
    rows = (
        f"r{n},10.0.0.0-10.1.{n // 250}.{n % 250},10.{9 + n // 250}.{n % 250}.0-10.20.0.0,{n + 1} Mbps\n"
        for n in range(1000)
    )
    path = write("rules.csv", "name,source,target,limit\n" + "".join(rows))
    assert len(answer("lint", path)["findings"]) > 900
    assert len(run("lint", path).out.splitlines()) < 70


def test_select_and_ignore():
    def checks(*options):
        return [one["check"] for one in answer("lint", BRANCH, *options)["findings"]]

    assert checks("--select", "shadowed-rule", "--select", "missed-deadline") == [
        "missed-deadline",
        "shadowed-rule",
    ]
    assert "shadowed-rule" not in checks("--ignore", "shadowed-rule")
    assert 'Did you mean "shadowed-rule"' in refusal("lint", BRANCH, "--select", "shadowed")


def test_a_baseline_hides_known_findings_wherever_they_move(write, tmp_path):
    rule = "  - {name: %s, source: 10.0.0.1, target: 10.0.0.2}\n"
    baseline = tmp_path / "baseline.json"
    run("lint", write("may.yaml", "rules:\n" + rule % "old"), "--output", baseline)
    later = write("june.yaml", "rules:\n" + rule % "new" + rule % "old")
    result = answer("lint", later, "--baseline", baseline)
    assert ([one["subject"] for one in result["findings"]], result["hidden"]) == (["new"], 1)
    assert "no baseline" in refusal("lint", later, "--baseline", write("x.json", "{}"))


def test_a_version_1_baseline_opens(write):
    finding = {"site": "x", "check": "job-overruns", "severity": "warning", "subject": "replicate"}
    baseline = write("baseline.json", json.dumps({"version": 1, "findings": [finding]}))
    assert answer("lint", RULES / "altavault.yaml", "--baseline", baseline)["findings"] == []


def test_junit_fails_the_cases_that_fail_the_run():
    root = ElementTree.fromstring(run("lint", BRANCH, "--format", "junit").out)
    assert [case.get("name") for case in root.iterfind(".//failure/..")] == [
        "missed-deadline: HQ VMs"
    ]
    assert (root.get("failures"), root.get("skipped")) == ("1", "4")


def test_sarif_points_at_the_line():
    (analysis,) = run("lint", BRANCH, "--format", "sarif").json["runs"]
    result = next(one for one in analysis["results"] if one["ruleId"] == "shadowed-rule")
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]) == (
        (BRANCH / "rules.csv").as_uri(),
        {"startLine": 4},
    )
    assert analysis["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "shadowed-rule"


def test_sarif_is_valid(write):
    schema = json.loads(sample("sarif/*.json")[0].read_bytes())
    for inputs in (
        [BRANCH],
        ["--each", BRANCH, write("a b.yaml", ODD_NAME), write("bad.csv", "?")],
    ):
        jsonschema.validate(json.loads(run("lint", *inputs, "--format", "sarif").out), schema)


def test_a_command_to_copy_holds_no_name_that_a_shell_would_run(write):
    site = write("site.yaml", (RULES / "rman-aix.yaml").read_text().replace("aix01", '"$(x)"'))
    assert "witness: explain --from NAME --to store1" in run("lint", site).out


def test_names_stay_text(write):
    site = write("site.yaml", ODD_NAME)
    assert "\x1b" not in run("lint", site).out
    (row,) = csv.DictReader(io.StringIO(run("lint", site, "--format", "csv").out))
    assert row["subject"].startswith("'=1+1")
    root = ElementTree.fromstring(run("lint", site, "--format", "junit").out)
    assert "=1+1 <b>&" in root.find(".//testcase").get("name")
    assert (
        "\\[x\\](y)"
        in run("lint", site, "--format", "sarif").json["runs"][0]["results"][0]["message"]["text"]
    )
