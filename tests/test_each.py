import json

import openpyxl
import pytest
from support import RULES, run

SOUND = "rules: [{name: Internet, source: any, target: internet, encrypt: true}]"


@pytest.fixture
def customers(write, tmp_path):
    for number in range(8):
        write(f"customers/sound{number}.yaml", SOUND)
    write("customers/index/site.yaml", (RULES / "rman-aix.yaml").read_text())
    write("customers/warned.yaml", (RULES / "altavault.yaml").read_text())
    write("customers/README.md", "Our customers")
    return tmp_path / "customers"


def test_sites_come_worst_first_and_an_unreadable_one_stops_no_other(customers, write):
    assert run("lint", "--each", customers).code == 1
    write("customers/torn.csv", "?")
    result = run("lint", "--each", customers, "--format", "json")
    found = json.loads(result.out)
    assert [one["site"] for one in found["sites"]][:4] == ["torn", "index", "warned", "sound0"]
    assert {one["site"] for one in found["findings"]} == {"index", "warned"}
    assert (result.code, len(found["sites"])) == (2, 11)
    assert "UNREADABLE" in run("lint", "--each", customers).out.splitlines()[1]


def test_a_policy_reaches_every_site_but_makes_no_empty_one_pass(customers, write):
    policy = write("customers/policy.yaml", "ignore: [{check: job-overruns, subject: replicate}]")
    write("customers/empty/notes.txt", "Nothing yet")
    found = json.loads(run("lint", "--each", customers, "--with", policy, "--format", "json").out)
    assert {one["site"] for one in found["findings"]} == {"index"}
    assert [one["site"] for one in found["sites"] if not one["readable"]] == ["empty"]


def test_a_baseline_holds_for_its_own_site_only(customers, write, tmp_path):
    run("lint", "--each", customers, "--output", baseline := tmp_path / "baseline.json")
    write("customers/twin.yaml", (RULES / "altavault.yaml").read_text())
    found = run("lint", "--each", customers, "--baseline", baseline, "--format", "json").json
    assert [one["site"] for one in found["findings"]] == ["twin"]


def test_inputs_of_one_name_stay_apart(write):
    inputs = write("a/rules.yaml", SOUND), write("b/rules.yaml", SOUND)
    sites = run("lint", "--each", *inputs, "--format", "json").json["sites"]
    assert [one["site"] for one in sites] == ["a/rules.yaml", "b/rules.yaml"]


def test_no_page_is_written_over_an_unreadable_input(write, tmp_path):
    inputs = write("a.html", "keep"), write("b.yaml", SOUND)
    assert "is an input" in run("report", "--each", *inputs, "--output", tmp_path).err
    assert inputs[0].read_text() == "keep"


def test_diff_pairs_sites_by_name(write, tmp_path):
    for side, changed in (("old", SOUND), ("new", SOUND.replace("true", "false"))):
        write(f"{side}/a.yaml", SOUND)
        write(f"{side}/b.yaml", changed)
    result = run("diff", "--each", tmp_path / "old", tmp_path / "new", "--format", "json")
    assert (result.code, [(one["site"], one["kind"]) for one in result.json["changes"]]) == (
        1,
        [("b", "encryption")],
    )
    write("new/c.yaml", SOUND)
    assert run("diff", "--each", tmp_path / "old", tmp_path / "new").code == 2


def test_each_customers_page_holds_only_their_own_data(customers, write):
    policy = write(
        "policy.yaml", "ignore: [{check: inert-rule, subject: ava400, until: 2020-01-01}]"
    )
    folder = customers / "reports"
    for _ in range(2):
        assert run("report", "--each", customers, "--with", policy, "--output", folder).code == 0
    pages = {path.stem: path.read_text("utf-8") for path in folder.glob("*.html")}
    assert [name for name, page in pages.items() if "ava400" in page and name != "index"] == [
        "warned"
    ]
    assert {name for name, page in pages.items() if "aix01" in page} == {"index", "index-2"}
    rows = list(openpyxl.load_workbook(folder / "summary.xlsx")["sites"].values)
    assert (rows[1][:3], len(rows)) == (("index", 2, 0), 11)
