"""Published exports and inventories, where they are at hand."""

import pytest
from support import DAY, HOUR, MB, answer, refusal, sample

import throttlelint


def test_every_whole_form_of_one_export_gives_the_same_rules():
    expected = throttlelint.load(*sample("generated/powershell/rules.csv")).rules
    for pattern in ("*.csv", "*.clixml", "*.list*.txt", "*.via-csv*.json"):
        assert all(
            throttlelint.load(one).rules == expected
            for one in sample(f"generated/powershell/{pattern}")
        )


@pytest.mark.parametrize("name", ["rules.json", "rules.table.txt"])
def test_a_lossy_form_points_to_export_csv(name):
    assert "Export-Csv" in refusal("lint", *sample(f"generated/powershell/{name}"))


def test_a_rule_starts_at_its_first_address():
    export = sample("generated/powershell/rules.csv")[0]
    result = answer("explain", export, "--from", "10.10.33.7", "--to", "192.168.7.20")
    limited = [
        (one["start"], one["end"], one["limit"]) for one in result["timeline"] if one["limit"]
    ]
    assert result["rules"] == ["Inter-Site-to-DR"]
    assert limited == [(day * DAY + 7 * HOUR, day * DAY + 21 * HOUR, 10 * MB) for day in range(5)]
    assert answer("explain", export, "--from", "10.10.33.0", "--to", "192.168.7.20")["rules"] == []


def test_veeams_own_examples_read_and_a_fresh_install_is_clean():
    for path in sample("vendor-examples/rest/*.json"):
        site = throttlelint.load(path)
        assert site.rules or site.hosts or site.repositories or site.jobs
        assert not site.rules or throttlelint.lint(site).findings == []


def test_a_real_health_check_folder_gives_its_jobs():
    site = throttlelint.load(*sample("real/veeam-getvbrconfig"))
    assert len(site.jobs) == 10
    assert any(one.host for one in site.repositories)


def test_real_inventories_give_hosts_or_subnets():
    for path in sample("real/os/*") + sample("real/netbox/*") + sample("generated/ip-*"):
        site = throttlelint.load(path)
        assert site.subnets or all(host.addresses for host in site.hosts)
