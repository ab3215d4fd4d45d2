"""The examples in rules/, with their known answers."""

import pytest
from pytest import approx
from support import DAY, HOUR, MB, MBIT, RULES, answer, run

RMAN, QUOTA, ALTAVAULT, MANUAL = (
    RULES / f"{name}.yaml" for name in ("rman-aix", "tenant-quota", "altavault", "manual-examples")
)
INTERNET_RULE, SEVEN_RULES = RULES / "internet-rule.csv", RULES / "seven-rules.csv"


def caps(*arguments):
    (period,) = answer("predict", *arguments)["periods"]
    return {job["name"]: job for job in period["jobs"]}


def rates(jobs):
    return {name: job["rate"] and approx(job["rate"] / MB, rel=1e-5) for name, job in jobs.items()}


def limiters(job):
    return {(one["limited_by"]["kind"], one["limited_by"]["name"]) for one in job["streams"]}


def findings(*inputs):
    return [
        (one["severity"], one["check"], one["subject"])
        for one in answer("lint", *inputs)["findings"]
    ]


def lengths(*inputs):
    return {one["job"]: one["finish"] - one["start"] for one in answer("forecast", *inputs)["runs"]}


def first_cause(*arguments):
    cause = answer("diagnose", *arguments)["causes"][0]
    return cause["kind"], cause["name"], cause["sharers"]


@pytest.fixture
def rman_cured(write):
    return write("site.yaml", RMAN.read_text().replace(", seen_as: internet", ""))


@pytest.fixture
def quota_lifted(write):
    return write("mode.yaml", "quota_mode: 1")


def test_rman_shares_the_internet_rule_by_day():
    jobs = caps(RMAN, "--at", "tue 14:00")
    assert rates(jobs) == {"rman": 6.25, "offload": 6.25}
    assert [one["rate"] for one in jobs["rman"]["streams"]] == [1.5625 * MB] * 4
    assert jobs["rman"]["alone"] == 12.5 * MB
    assert limiters(jobs["rman"]) == limiters(jobs["offload"]) == {("rule", "Internet")}


def test_rman_by_night_and_split_by_task():
    assert rates(caps(RMAN, "--at", "tue 22:00")) == {"rman": 14.0625, "offload": 14.0625}
    assert rates(caps(RMAN, "--at", "tue 14:00", "--split", "task")) == {"rman": 10, "offload": 2.5}


def test_rman_misses_its_deadline():
    offload, rman = answer("forecast", RMAN)["runs"]
    assert (rman["finish"] - rman["start"], rman["missed_deadline"]) == (approx(1800), True)
    assert offload["finish"] == approx(156_977.78, abs=0.01)
    assert run("lint", RMAN).code == 1
    assert findings(RMAN) == [
        ("error", "lan-throttled-as-internet", "aix01"),
        ("error", "missed-deadline", "rman"),
        ("info", "broad-internet-rule", "Internet"),
    ]


def test_only_running_jobs_are_scheduled():
    assert rates(caps(RMAN, "--scheduled", "--at", "tue 10:00")) == {"offload": 12.5}
    assert rates(caps(RMAN, "--scheduled", "--at", "tue 14:10")) == {"rman": 6.25, "offload": 6.25}
    assert caps(RMAN, "--scheduled", "--at", "sat 10:00") == {}


def test_without_the_fault_rman_has_no_cap(rman_cured):
    assert rates(caps(rman_cured, "--at", "tue 14:00")) == {"rman": None, "offload": 12.5}
    assert run("lint", rman_cured).code == 0


@pytest.mark.parametrize(
    "evidence",
    [
        ("--rate", "5-7 MB/s"),
        (RULES / "rman-aix.log",),
        ("--transferred", "11.25 GB", "--duration", "30m"),
    ],
)
def test_the_misdetected_address_is_diagnosed(rman_cured, evidence):
    cause = first_cause(rman_cured, "--from", "aix01", "--to", "store1", *evidence)
    assert cause == ("misdetected-address", "Internet", 2)


def test_a_rate_that_no_limit_fits_has_no_cause(rman_cured):
    question = "diagnose", rman_cured, "--from", "aix01", "--to", "store1", "--rate", "400 MB/s"
    assert answer(*question)["causes"] == []
    assert "No configured limit explains it" in run(*question).out


def test_an_export_and_a_log_are_enough_to_diagnose():
    cause = first_cause(
        INTERNET_RULE, RULES / "rman-aix.log", "--from", "10.20.0.30", "--to", "10.20.0.10"
    )
    assert cause == ("misdetected-address", "Internet", 2)


def test_an_export_and_options_are_enough_to_predict():
    jobs = caps(
        INTERNET_RULE, "--from", "10.1.0.10", "--to", "internet", "--concurrent", 2, "--streams", 4
    )
    assert [job["rate"] for job in jobs.values()] == [6.25 * MB] * 2
    assert [one["rate"] for job in jobs.values() for one in job["streams"]] == [1.5625 * MB] * 8


@pytest.mark.parametrize(
    "site", [(INTERNET_RULE, "--rule", "Internet", "--from", "10.1.0.10", "--to", "internet"), ()]
)
def test_the_plan_rounds_up(site):
    job = "--size", "500 GB", "--start", "tue 22:00", "--deadline", "06:00"
    assert answer("plan", *site, *job)["limit"] == 139 * MBIT


def test_explicit_ranges_do_not_cure_a_misdetected_address(write):
    hosts = write("hosts.yaml", RMAN.read_text().partition("rules:")[0])
    timeline = answer("explain", hosts, SEVEN_RULES, "--from", "aix01", "--to", "store1")[
        "timeline"
    ]
    assert [one["limit"] for one in timeline] == [100 * MBIT]


def test_seven_rules_have_gaps_and_seven_pools():
    gap, pools = answer("lint", SEVEN_RULES)["findings"]
    assert (gap["check"], pools["check"]) == ("range-gap", "split-pool")
    assert "7 routable addresses: 1.0.0.0, 11.0.0.0" in gap["message"]
    assert "7 × 100 Mbit/s" in pools["message"]


def test_the_quota_holds_each_stream(quota_lifted):
    jobs = caps(QUOTA, "--job", "one-disk")
    assert (rates(jobs), limiters(jobs["one-disk"])) == ({"one-disk": 35.7914}, {("quota", "acme")})
    jobs = caps(QUOTA, quota_lifted, "--job", "one-disk")
    assert (rates(jobs), limiters(jobs["one-disk"])) == (
        {"one-disk": 1062.5},
        {("link", "interconnect")},
    )
    job = caps(QUOTA, "--job", "six-disks")["six-disks"]
    assert ([one["rate"] / MB for one in job["streams"]], job["queued"]) == (
        approx([35.7914] * 4),
        2,
    )


def test_the_quota_in_the_forecast(quota_lifted, write):
    assert lengths(QUOTA) == approx({"one-disk": 30_720, "six-disks": 6000})
    assert lengths(QUOTA, quota_lifted) == approx(
        {"one-disk": 1034.83, "six-disks": 606.35}, abs=0.01
    )
    window = write("window.yaml", "jobs: [{name: one-disk, window: 20:00-04:00}]")
    stopped = answer("forecast", QUOTA, window)["runs"][0]
    assert (stopped["finish"] - stopped["start"], stopped["left"]) == approx((28_800, 64 * 2**30))


def test_the_quota_is_found():
    assert {check for _, check, _ in findings(QUOTA)} == {"quota-ceiling"}
    assert first_cause(QUOTA, "--from", "proxy1", "--to", "refs", "--rate", "50 MB/s")[0] == "quota"
    cause = answer("diagnose", RULES / "tenant-quota.log")["causes"][0]
    assert cause["kind"] == "quota"
    assert "CloudConnectQuotaAllocationMode" in cause["next_step"]


def test_the_appliance_is_held_by_its_links_and_its_ingest_rate():
    job = caps(ALTAVAULT, "--job", "a")["a"]
    assert (job["rate"], len(job["streams"]), limiters(job)) == (
        approx(1250 * MB),
        30,
        {("link", "e0a")},
    )
    together = caps(ALTAVAULT, "--job", "a", "--job", "b", "--job", "c")
    assert rates(together) == {"a": 1250, "b": 981.48, "c": 490.74}


def test_the_appliance_cannot_replicate_in_time():
    assert lengths(ALTAVAULT)["replicate"] / HOUR == approx(29.53, abs=0.005)
    assert [one["start"] // DAY for one in answer("forecast", ALTAVAULT)["skipped"]] == [0, 2, 4, 6]
    assert findings(ALTAVAULT) == [("warning", "job-overruns", "replicate")]
    assert "the backlog grows by 2.2" in run("lint", ALTAVAULT).out


def test_the_manuals_examples():
    jobs = caps(MANUAL)
    assert rates(jobs) == {
        "lowest": 0.125,
        "write1": 4,
        "write2": 4,
        "read": 8,
        "t1-backup": 25,
        "t1-restore": 25,
        "t2-backup": 50,
        "six-disks": None,
    }
    assert (len(jobs["six-disks"]["streams"]), jobs["six-disks"]["queued"]) == (4, 2)
    assert [one for one in findings(MANUAL) if one[0] != "info"] == [
        ("warning", "shadowed-rule", "narrow")
    ]


def test_a_sound_site_has_no_finding():
    assert findings(RULES / "three-locations.yaml") == []
