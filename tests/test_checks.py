"""Each check fires on its own example, and not on a similar site that is sound."""

from datetime import date

import pytest
from support import EXPORT_HEADER, OFFICE_DIGITS, site_of

import throttlelint
from throttlelint.checks.registry import CHECK_IDS, get_check

# For each check: the subject in its example, and the edit that makes the example sound.
REPAIRS = {
    "invalid-range": ("DR", "10.1.0.255-10.1.0.1", "10.1.0.1-10.1.0.255"),
    "invalid-limit": ("DR", "100", "100 Mbps"),
    "lan-throttled-as-internet": ("proxy", "100.64.", "10.64."),
    "broad-internet-rule": ("Internet", "any", "10.1.0.0/24"),
    "expectation-failed": ("10.1.0.5 → 10.2.0.5", "100 Mbps", "1 Gbps"),
    "missed-deadline": ("vms", "100 Mbps", "139 Mbps"),
    "job-overruns": ("replicate", "12 TB", "10 TB"),
    "duplicate-rule": ("back", "10 MB/s", "10 Mbps"),
    "shadowed-rule": ("sql", "1 Gbps", "10 Mbps"),
    "jointly-shadowed-rule": ("total", "10.1.0.128/25", "10.1.0.129-10.1.0.255"),
    "overlapping-rules": ("wan", "10.2.9.0", "10.3.9.0"),
    "inert-rule": ("old", "/24}", "/24, encrypt: true}"),
    "public-rule-covers-private": ("cloud", "1.0.0.0-255.255.255.255", "any"),
    "range-gap": (
        "low",
        "11.0.0.0-172.15.255.255",
        "[1.0.0.0-9.255.255.255, 11.0.0.0-172.15.255.255, 172.32.0.0-192.167.255.255]",
    ),
    "split-pool": ("aws", "20.60.0.0", "10.60.0.0"),
    "suspicious-limit": ("Internet", "100 MB/s", "100 Mbps"),
    "inverted-window": ("DR", "18:00-08:00; sat,sun", "08:00-18:00"),
    "restore-throttled": ("DR", "true", "false"),
    "unencrypted-internet": ("Internet", "false", "true"),
    "unthrottled-wan": ("offload", "12:00", "22:00"),
    "partly-covered-host": ("proxy", "10.9.0.5/24, ", ""),
    "quota-ceiling": ("vms", "tenants:", "quota_mode: 2\ntenants:"),
    "unused-rule": ("DR", "network: 10.1.0.0/24", "network: 10.0.0.0/8"),
    "unknown-address": ("proxy", "name: proxy", "name: proxy, addresses: [10.1.0.5]"),
    "duplicate-address": ("store", "store, addresses: [10.1.0.5]", "store, addresses: [10.1.0.6]"),
    "overlapping-subnets": ("hq", "leeds", "london"),
    "stale-ignore": ("DR", "ignore:", "  - {name: DR, source: private, target: private}\nignore:"),
}


def found(text, *checks):
    findings = throttlelint.lint(site_of(text), select=checks, today=date(2027, 1, 4)).findings
    return [(one.severity, one.subject) if checks else one.check for one in findings]


@pytest.mark.parametrize("check", CHECK_IDS)
def test_it_fires_on_its_example_and_not_once_that_is_repaired(check):
    subject, old, new = REPAIRS[check]
    example = get_check(check).example
    ((severity, about),) = found(example, check)
    assert (severity in get_check(check).severity, about) == (True, subject)
    assert old in example
    result = throttlelint.lint(site_of(example.replace(old, new)), select=check)
    assert (result.findings, result.ran) == ([], [check])


INTERNET = (
    "rules: [{name: Internet, source: any, target: internet, limit: 100 Mbps, encrypt: true}]\n"
)


def test_a_fresh_install_has_no_finding():
    assert found(EXPORT_HEADER + "Internet,Any,,Internet,,True,False,MbitPerSec,1,False,\n") == []


@pytest.mark.parametrize(
    ("inventory", "expected"),
    [
        (
            "hosts: [{name: a, addresses: [10.0.0.1/24, 100.64.0.7/32]}, {name: b, "
            "addresses: 10.0.0.2/24}]",
            [("warning", "a")],
        ),
        (
            "hosts: [{name: a, addresses: [10.0.0.1/24, 2a00::1/64]}, {name: b, addresses: "
            "[10.0.0.2/24, 2a00::2/64]}]",
            [("warning", "a")],
        ),
        (
            "ipv6: false\nhosts: [{name: a, addresses: [10.0.0.1/24, 2a00::1/64]}, {name: "
            "b, addresses: [10.0.0.2/24, 2a00::2/64]}]",
            [],
        ),
        (
            "hosts: [{name: a, addresses: [10.0.0.1/24, 169.254.1.1, 127.0.0.1]}, {name: "
            "b, addresses: 10.0.0.2/24}]",
            [],
        ),
        (
            "hosts: [{name: a, addresses: 8.8.8.8, location: x}, {name: b, addresses: "
            "10.0.0.2, location: y}]",
            [],
        ),
        (
            "hosts: [{name: a, addresses: 8.8.8.8, location: x}, {name: b, addresses: "
            "10.0.0.2, location: x}]",
            [("error", "a")],
        ),
        ("subnets: [{name: campus, network: 131.111.8.0/24}]", [("error", "campus")]),
    ],
)
def test_which_lans_count_as_internet(inventory, expected):
    assert found(INTERNET + inventory, "lan-throttled-as-internet") == expected


def test_a_public_lan_of_many_hosts_is_one_finding():
    hosts = "".join(f"\n  - {{name: h{n}, addresses: 131.111.8.{n}/24}}" for n in range(1, 200))
    assert found(f"{INTERNET}hosts:{hosts}", "lan-throttled-as-internet") == [("error", "h1")]


def test_a_deadline_missed_only_in_company_is_a_warning():
    jobs = "".join(
        "\n  - "
        f"{{name: {name}, from: 10.0.0.1, to: internet, size: 40 GB, start: mon 10:00, deadline: 1h}}"
        for name in "ab"
    )
    assert found(f"{INTERNET}jobs:{jobs}", "missed-deadline") == [
        ("warning", "a"),
        ("warning", "b"),
    ]


def test_no_error_rests_on_an_assumed_quota_mode():
    site = (
        "tenants: [{name: t}]\njobs: [{name: j, from: 10.0.0.1, to: 10.0.0.2, tenant: t, size: "
        "1 TB, start: mon 10:00, deadline: 1h}]"
    )
    assert found(site, "missed-deadline") == [("warning", "j")]
    assert found("quota_mode: 0\n" + site, "missed-deadline") == [("error", "j")]


def test_a_broken_rule_is_a_finding_and_the_rest_are_checked():
    rows = (
        "back,10.0.0.9,10.0.0.1,10.1.0.0,10.1.0.9,False,True,MbitPerSec,10,False,\n"
        "zero,10.0.0.1,10.0.0.9,10.1.0.0,10.1.0.9,False,True,MbitPerSec,0,False,\n"
        "slow,10.0.0.1,10.0.0.9,10.1.0.0,10.1.0.9,False,True,KbytePerSec,10,False,\n"
    )
    assert found(EXPORT_HEADER + rows) == ["invalid-range", "invalid-limit", "suspicious-limit"]


def test_the_remedy_keeps_a_rule_that_alone_encrypts_and_asks_for_what_exports_lack():
    rows = (
        "wide,10.0.0.0,10.0.255.255,10.1.0.0,10.1.0.9,False,True,MbitPerSec,10,False,\n"
        f'narrow,10.0.0.1,10.0.0.9,10.1.0.0,10.1.0.9,True,True,MbitPerSec,50,True,"{OFFICE_DIGITS}"\n'
    )
    (finding,) = throttlelint.lint(site_of(EXPORT_HEADER + rows)).findings
    assert finding.remedy.startswith('First look in the console for an "Unthrottle to" value')
    assert "keep the rule" in finding.remedy


def test_an_ignore_entry_hides_until_its_day():
    site = INTERNET + "ignore: [{check: broad-internet-rule, subject: internet, until: %s}]"
    assert found(site % "2027-01-04") == []
    assert found(site % "2027-01-03") == ["broad-internet-rule", "stale-ignore"]


def test_one_known_host_in_a_public_subnet_takes_the_blame():
    site = "subnets: [{network: 131.111.8.0/24}]\nhosts: [{name: a, addresses: 131.111.8.5}]"
    assert found(INTERNET + site, "lan-throttled-as-internet") == [("error", "a")]


def test_an_expectation_adds_up_a_hosts_addresses():
    site = """
hosts: [{name: p, addresses: [10.1.0.5, 10.9.0.5]}]
expect: [{name: e, from: p, to: 10.2.0.0/24, at_most: 100 Mbps}]
rules:
  - {source: 10.9.0.0/24, target: 10.2.0.0/25, limit: 100 Mbps}
"""
    assert found(site, "expectation-failed") == [("error", "e")]
    assert not found(
        site + "  - {source: 10.1.0.0/24, target: 10.2.0.128/25, limit: 9 Mbps}",
        "expectation-failed",
    )


def test_a_host_is_encrypted_by_any_one_of_its_addresses():
    site = """
hosts: [{name: a, addresses: [10.0.0.1, 10.0.0.2]}]
rules: [{name: Internet, source: any, target: internet}, {source: 10.0.0.2, target: internet, encrypt: true}]
"""
    assert found(site, "unencrypted-internet") == []


def test_one_network_at_two_locations_overlaps():
    assert (
        len(
            found("subnet,site\n192.168.1.0/24,london\n192.168.1.0/24,leeds", "overlapping-subnets")
        )
        == 1
    )


def test_split_pools_are_a_warning_unless_a_rule_caps_their_sum():
    site = (
        "links: [{between: [private, internet], capacity: 160 Mbps}]\n"
        + get_check("split-pool").example
    )
    assert found(site, "split-pool") == [("warning", "aws")]
    assert found(
        site + "  - {source: 10.1.0.0/24, target: internet, limit: 150 Mbps}", "split-pool"
    ) == [("info", "aws")]
