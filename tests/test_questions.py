"""`diff`, `plan` and `diagnose`, beyond the examples."""

import pytest
from support import MB, MBIT, RULES, answer, run, site_of

import throttlelint

EXPORT = RULES / "branch-office" / "rules.csv"
INTERNET = "{name: Internet, source: any, target: internet, limit: 100 Mbps}"


def rules(*parts):
    entries = (
        f"{{name: {name}, source: 10.1.0.{source}, target: 10.2.0.0/24, limit: {limit}}}"
        for name, source, limit in parts
    )
    return site_of(f"rules: [{', '.join(entries)}]")


WHOLE = ("a", "0/24", "100 Mbps")


@pytest.mark.parametrize(
    ("new", "kinds"),
    [
        ([("b", "0/24", "12.5 MB/s")], []),
        ([WHOLE, ("shadowed", "0/25", "200 Mbps")], []),
        ([("a", "0/24", "50 Mbps")], ["limit"]),
        ([("a", "0/25", "100 Mbps")], ["limit"]),
        ([WHOLE, ("b", "0/25", "50 Mbps")], ["limit"]),
        ([("a", "0/25", "100 Mbps"), ("b", "128/25", "100 Mbps")], ["sharing"]),
        ([("a", "0/25", "99 Mbps"), ("b", "128/25", "99 Mbps")], ["limit", "limit", "sharing"]),
    ],
)
def test_which_kinds_of_change(new, kinds):
    for sides in ((rules(WHOLE), rules(*new)), (rules(*new), rules(WHOLE))):
        assert [change.kind for change in throttlelint.diff(*sides).changes] == kinds


def test_a_split_names_the_pools_on_both_sides():
    (change,) = throttlelint.diff(
        rules(WHOLE), rules(("a", "0/25", "100 Mbps"), ("b", "128/25", "100 Mbps"))
    ).changes
    assert [[pool.rule for pool in side] for side in (change.before, change.after)] == [
        ["a"],
        ["a", "b"],
    ]


def test_a_plan_lets_a_chained_job_run():
    site = site_of(f"""
rules: [{INTERNET}]
jobs:
  - {{name: a, from: 10.1.0.1, to: internet, size: 500 GB, start: "22:00"}}
  - {{name: b, from: 10.1.0.1, to: internet, size: 450 GB, after: a, deadline: 10h}}
""")
    assert throttlelint.plan(site).limit == 100 * MBIT


def test_a_plan_says_what_is_left_of_a_link_or_that_it_is_in_the_way():
    site = site_of(
        f"rules: [{INTERNET}]\nlinks: [{{name: up, between: [private, internet], capacity: 200 Mbps}}]"
    )
    job = {"source": "10.0.0.1", "target": "internet", "start": "22:00", "deadline": "8h"}
    assert throttlelint.plan(site, size="500 GB", **job).links[0].left == 61 * MBIT
    hopeless = throttlelint.plan(site, size="1 TB", **job)
    assert (hopeless.limit, 'link "up"' in hopeless.obstacles[0]) == (None, True)


def test_no_verdict_rests_in_silence_on_hours_that_the_export_cannot_show(write):
    jobs = write(
        "jobs.csv", "name,from,to,size,start,deadline\nbig,10.2.0.5,10.1.0.5,50 TB,22:00,06:00"
    )
    assert all(one["export_gap"] for one in answer("forecast", EXPORT, jobs)["runs"])
    assert "7 of unknown length" in run("forecast", EXPORT, jobs).out
    assert "holds only if" in run("plan", EXPORT, jobs, "--rule", "Branch by day").out
    assert 'The deadline of "big" is met only if' in run("lint", EXPORT, jobs).out


def causes(site, **observed):
    return [
        (one.kind, one.name, one.sharers) for one in throttlelint.diagnose(site, **observed).causes
    ]


@pytest.mark.parametrize(
    ("share", "fits"), [(0.84, False), (0.85, True), (1.05, True), (1.06, False)]
)
def test_a_limit_fits_from_85_to_105_percent(share, fits):
    found = causes(
        rules(WHOLE), source="10.1.0.1", target="10.2.0.1", rate=f"{12.5 * share * MB} B/s"
    )
    assert (("rule", "a", 1) in found) == fits


def test_a_rule_on_the_path_ranks_before_a_misdetected_address_in_any_order():
    own = "{name: a, source: 10.1.0.0/24, target: 10.2.0.0/24, limit: 100 Mbps}"
    for order in (f"{own}, {INTERNET}", f"{INTERNET}, {own}"):
        found = causes(
            site_of(f"rules: [{order}]"), source="10.1.0.1", target="10.2.0.1", rate="12 MB/s"
        )
        assert found == [("rule", "a", 1), ("misdetected-address", "Internet", 1)]


def test_a_host_without_an_address_clears_no_rule():
    site = site_of("hosts: [{name: p}]", EXPORT.read_text())
    assert ("rule", "Branch by day", 1) in causes(
        site, source="p", target="10.1.0.10", rate="6 MB/s"
    )


def test_a_log_of_quota_waits_explains_only_a_rate_that_fits():
    site = throttlelint.load(RULES / "tenant-quota.log", logs=True)
    assert causes(site, rate="140 MB/s")[0][0] == "quota"
    assert causes(site, rate="900 MB/s") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_log_is_counted_across_its_blocks(encoding):
    line = "[09.05.2023 14:00:09.530] <1> cli |   (EInt32) KbpsReadBandwidth = 5760\r\n"
    noise = "[09.05.2023 14:00:01.000] <1> cli | Nothing of note\r\n" * 9000
    (clue,) = site_of((noise + line * 9000).encode(encoding), logs=True).clues
    assert (clue.value, clue.times, clue.origin.line) == ("5760", 9000, 9001)
