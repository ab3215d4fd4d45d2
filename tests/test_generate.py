import csv
import json
from itertools import pairwise

import netaddr
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MBIT, RULES, answer, refusal, run, sample, site_of

import throttlelint
from throttlelint import AddressSet
from throttlelint.engine.presets import PRESETS
from throttlelint.model.addresses import ALL_V4, ANY, PRIVATE, PUBLIC

PRIVATE_BLOCKS = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]
blocks = st.builds(
    "{}.{}.0.0/{}".format, st.integers(0, 255), st.integers(0, 255), st.integers(6, 24)
)


def lines(*options, form="ranges"):
    result = run("generate", *options, "--format", form)
    assert result.code == 0, result.err
    return result.out.split()


def test_rfc1918_is_all_but_the_private_blocks():
    assert lines("--preset", "rfc1918") == [
        *("0.0.0.0-9.255.255.255", "11.0.0.0-172.15.255.255"),
        *("172.32.0.0-192.167.255.255", "192.169.0.0-255.255.255.255"),
    ]
    assert len(lines("--preset", "rfc1918", form="cidr")) == 31


def test_the_default_is_the_seven_ranges():
    rows = list(csv.reader((RULES / "seven-rules.csv").read_text().splitlines()))[1:]
    assert lines() == [f"{row[3][:-1]}0-{row[4]}" for row in rows]


def test_the_family_is_the_sources():
    assert lines("--source", "fd00::/64", form="cidr") == ["2000::/3"]


def test_iana_keeps_the_reachable_addresses_inside_an_unreachable_block():
    ranges = lines("--preset", "iana")
    assert "192.0.0.9-192.0.0.10" in ranges
    assert ranges[-1].endswith("-223.255.255.255")


def test_iana_agrees_with_the_registries():
    verdicts = [
        (AddressSet.parse(block.split()[0]), row["Globally Reachable"].startswith("False"))
        for path in sample("iana/*.csv")
        for row in csv.DictReader(path.read_text("utf-8").splitlines())
        for block in row["Address Block"].split(",")
        if "ffff:0:0" not in block
    ]
    expected = PRESETS["local"] - AddressSet.parse("224.0.0.0/4")
    for block, unreachable in sorted(verdicts, key=lambda one: -one[0].size):
        expected = expected - block if unreachable else expected | block & PRESETS["local"]
    assert PRESETS["iana"] == expected


@given(st.lists(blocks, max_size=5))
def test_ranges_and_what_they_leave_out_tile_the_space(excluded):
    spans = list(throttlelint.generate(preset="rfc1918", exclude=excluded).ranges.spans())
    left_out = netaddr.IPSet(netaddr.IPNetwork(one).cidr for one in excluded + PRIVATE_BLOCKS)
    tiles = sorted(spans + [(one.first, one.last + 1) for one in left_out.iter_cidrs()])
    assert (tiles[0][0], tiles[-1][1]) == (0, 2**32)
    assert all(one[1] == other[0] for one, other in pairwise(tiles))


@given(st.lists(blocks, min_size=1, max_size=12), st.integers(5, 8))
def test_max_rules_only_adds_and_never_private_or_excluded_space(targets, most):
    excluded = AddressSet.parse("50.0.0.0/8")
    wanted = AddressSet.parse("8.8.8.8", *targets) - PRIVATE - excluded
    result = throttlelint.generate(target=wanted.terms(), exclude="50.0.0.0/8", max_rules=most)
    assert wanted <= result.ranges <= PUBLIC - excluded
    assert result.ranges.span_count == min(most, wanted.span_count)
    assert result.bridged == result.ranges.size - wanted.size


def test_the_smallest_gap_is_bridged_first():
    targets = "--target", "8.0.0.0/24,8.0.2.0/24,9.0.0.0/24"
    assert lines(*targets, "--max-rules", 2) == ["8.0.0.0-8.0.2.255", "9.0.0.0-9.0.0.255"]
    assert "at least 4 rules" in refusal("generate", "--max-rules", 3)


def test_a_preset_leaves_out_the_sources_own_public_lans(write):
    subnets = write(
        "subnets.csv", "subnet,site\n10.1.0.0/24,here\n8.8.8.0/24,here\n9.9.9.0/24,there\n"
    )
    result = run("generate", subnets, "--source", "10.1.0.0/24", "--format", "ranges")
    assert result.out.split()[:2] == ["1.0.0.0-8.8.7.255", "8.8.9.0-9.255.255.255"]
    assert "8.8.8.0/24" in result.err


def test_cloud_lists_are_filtered(write):
    prefixes = [
        ("3.0.0.0/24", "S3", "eu-west-1"),
        ("3.0.1.0/24", "EC2", "eu-west-1"),
        ("3.0.2.0/24", "S3", "us-east-1"),
    ]
    aws = {
        "prefixes": [
            dict(zip(("ip_prefix", "service", "region"), one, strict=True)) for one in prefixes
        ]
    }
    azure = {
        "values": [{"name": "Storage.UKSouth", "properties": {"addressPrefixes": ["20.1.0.0/16"]}}]
    }
    path = write("aws.json", json.dumps(aws))
    assert lines("--target", path, "--service", "s3", "--region", "eu-west-1", form="cidr") == [
        "3.0.0.0/24"
    ]
    assert lines(
        "--target", write("azure.json", json.dumps(azure)), "--service", "Storage", form="cidr"
    ) == ["20.1.0.0/16"]
    assert 'no region "mars"' in refusal("generate", "--target", path, "--region", "mars")


def test_an_address_list_names_its_bad_line(write):
    path = write("list.txt", "# Partners\n8.8.8.0/24  # first\n\n8.8.9.0-8.8.9.255\n")
    assert lines("--target", path, form="cidr") == ["8.8.8.0/23"]
    assert "bad.txt:2" in refusal("generate", "--target", write("bad.txt", "8.8.8.8\n8.8.8.300\n"))
    assert "cannot read" in refusal("generate", "--target", "absent.txt")


@pytest.mark.parametrize("form", ["yaml", "json", "csv"])
def test_a_replacement_reads_back_with_the_old_rules_limits(form):
    options = "--replace", "Internet", "--source", "10.1.0.0/24", "--format", form
    site = site_of(run("generate", RULES / "rman-aix.yaml", *options).out)
    old = site.rules[0]
    assert (old.source, old.target, old.limit, old.encrypt) == (ANY, PUBLIC, None, True)
    assert all(rule.encrypt for rule in site.rules)
    timeline = throttlelint.explain(site, "10.1.0.10", "8.8.8.8").timeline
    assert [one.limit / MBIT for one in timeline] == [225, 100] * 5 + [225]


def test_a_replacement_says_what_loses_its_throttle():
    site = throttlelint.load(RULES / "internet-rule.csv")
    (loss,) = throttlelint.generate(site, replace="internet", source="10.1.0.0/24").losses()
    others, own, ipv6 = loss.traffic
    assert others.sources == ALL_V4 - AddressSet.parse("10.1.0.0/24")
    assert AddressSet.parse("100.64.0.0/10") <= own.targets
    assert not ipv6.sources & ALL_V4
    text = run("generate", RULES / "internet-rule.csv", "--replace", "Internet").out
    assert text.startswith('One rule with the console\'s "All public IP addresses" box')
    assert "7 × 100 Mbit/s = 700 Mbit/s" in text


def test_rules_need_a_source_and_a_limit_that_veeam_can_hold():
    assert "source and a limit" in refusal("generate", "--format", "yaml")
    rule = "generate", "--source", "10.0.0.1", "--format", "powershell", "--limit"
    assert "whole hours" in refusal(*rule, "1 Mbps", "--window", "08:30-10:00")
    assert "whole number" in refusal(*rule, "1 KiB/s")
    assert len(answer("generate", "--source", "10.0.0.1", "--limit", "1 KiB/s")["rules"]) == 7


def test_a_replacement_cures_a_public_lan_and_reads_a_rule_either_way_round():
    site = site_of(
        "hosts: [{name: a, addresses: 131.111.8.5/24}, {name: b, addresses: 131.111.8.6/24}]\n"
        "rules: [{name: Out, source: internet, target: 131.111.8.0/24, limit: 1 Gbps}]"
    )
    lan, result = AddressSet.parse("131.111.8.0/24"), throttlelint.generate(site, replace="Out")
    assert (result.template.source, bool(result.ranges & lan)) == (lan, False)
