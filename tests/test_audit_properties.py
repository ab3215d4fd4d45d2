"""The checks and `diff` against brute force."""

from dataclasses import replace
from itertools import combinations, product

import naive
import strategies
from hypothesis import given
from hypothesis import strategies as st
from strategies import MOMENTS, V4, V6

import throttlelint
from throttlelint.model.notation import format_address, parse_address
from throttlelint.model.site import Expectation, Job, Site

PAIRS = [pair for family in (V4, V6) for pair in combinations(family, 2)]
REDUNDANT = ("duplicate-rule", "shadowed-rule")


def subjects(site, *checks):
    return {finding.subject for finding in throttlelint.lint(site, select=checks).findings}


def without_redundant(site):
    named = subjects(site, *REDUNDANT)
    return replace(
        site, rules=tuple(replace(r, limit=None) if r.name in named else r for r in site.rules)
    )


def caps(site):
    found = throttlelint.predict(site).periods
    periods = (next(one for one in found if moment in one.hours) for moment in MOMENTS)
    return [[[round(s.rate or 0, 3) for s in cap.streams] for cap in one.jobs] for one in periods]


@given(strategies.sites(), strategies.rules(8, wide=True))
def test_switching_off_all_redundant_rules_changes_no_cap_and_leaves_none(site, rules):
    site = replace(site, rules=rules)
    lean = without_redundant(site)
    assert caps(lean) == caps(site)
    assert not subjects(lean, *REDUNDANT)


@given(
    strategies.rules(8),
    st.lists(st.tuples(st.sampled_from(PAIRS), st.booleans()), min_size=1, max_size=6),
)
def test_the_first_law_holds_between_plain_addresses(rules, flows):
    jobs = tuple(
        Job(f"j{n}", (format_address(a),), (format_address(b),), "restore" if restore else "backup")
        for n, ((a, b), restore) in enumerate(flows)
    )
    site = Site(rules=rules, jobs=jobs)
    assert caps(without_redundant(site)) == caps(site)


def cells(rule):
    """Each pair and moment at which the rule throttles, with its limit."""
    pairs = [
        pair
        for family in (V4, V6)
        for pair in product(family, repeat=2)
        if naive.holds(rule, *pair)
    ]
    return [(pairs, at, limit) for at in MOMENTS if (limit := naive.limit_of(rule, at))]


def is_no_higher(other, rule, pair, at, limit):
    return (naive.lone_limit([other], *pair, at, rule.restores) or 2 * limit) <= limit


@given(strategies.rules(7))
def test_shadows_and_joint_covers_are_exactly_those_of_brute_force(rules):
    site = Site(rules=rules)
    redundant = subjects(site, *REDUNDANT)
    kept = [rule for rule in rules if rule.limit and rule.name not in redundant]
    joint = set()
    for rule in (rule for rule in rules if rule.limit):
        others = [other for other in kept if other is not rule]
        singly = all(
            any(
                all(is_no_higher(other, rule, pair, at, limit) for pair in pairs)
                for other in others
            )
            for pairs, at, limit in cells(rule)
        )
        assert singly == (rule.name in redundant)
        together = all(
            any(is_no_higher(other, rule, pair, at, limit) for other in others)
            for pairs, at, limit in cells(rule)
            for pair in pairs
        )
        joint |= {rule.name} if together and not singly else set()
    assert subjects(site, "jointly-shadowed-rule") == joint


@given(strategies.sites(scheduled=True), strategies.rules(7, wide=True), st.booleans())
def test_every_witness_is_true(site, rules, with_hosts):
    site = replace(site, rules=rules) if with_hosts else Site(rules=rules)
    by_name = {rule.name: rule for rule in rules}
    for finding in throttlelint.lint(site).findings:
        if finding.witness is None:
            continue
        source, target, at = finding.witness
        result = throttlelint.explain(site, source, target)
        limit = next(one.limit for one in result.timeline if one.start <= at < one.end)
        if finding.check == "unthrottled-wan":
            assert limit is None
        elif finding.check == "unencrypted-internet":
            assert result.encrypted is False
        elif finding.subject in by_name:
            assert finding.subject in result.rules
        if finding.check in (*REDUNDANT, "jointly-shadowed-rule", "overlapping-rules"):
            own = by_name[finding.subject].limit_at(at)
            lowest = min(
                by_name[name].limit_at(at) or 1e99 for name in set(result.rules) - {finding.subject}
            )
            assert lowest < own or (lowest == own and finding.check != "overlapping-rules")


@given(strategies.rules(), st.sampled_from(strategies.RATES), strategies.windows, st.booleans())
def test_an_expectation_between_networks_fails_just_when_some_pair_breaks_it(
    rules, rate, window, least
):
    expected = Expectation(
        "e",
        "10.0.0.1-10.0.0.2",
        "10.0.0.3-10.0.0.5",
        rate * least or None,
        rate * (not least) or None,
        window,
    )
    limits = [
        naive.lone_limit(rules, a, b, at) or 1e99
        for a in V4[:2]
        for b in V4[2:5]
        for at in MOMENTS
        if at in window
    ]
    broken = min(limits) < rate if least else max(limits) > rate
    assert bool(subjects(Site(rules=rules, expect=(expected,)), "expectation-failed")) == broken


def behaviour(rules, one, other, at):
    return {
        "limit": naive.lone_limit(rules, one, other, at),
        "restore": naive.lone_limit(rules, one, other, at, True),
        "encryption": any(rule.encrypt and naive.holds(rule, one, other) for rule in rules),
    }


@given(strategies.rules(3), strategies.rules(2), strategies.rules(2))
def test_diff_agrees_with_brute_force(common, gone, come):
    old, new = common + gone, come + common
    changes = throttlelint.diff(Site(rules=old), Site(rules=new)).changes
    for (one, other), at in product(PAIRS, MOMENTS):
        before, after = behaviour(old, one, other, at), behaviour(new, one, other, at)
        told = {
            (change.kind, change.before, change.after)
            for change in changes
            for sources, targets, hours in change.traffic
            if at in hours
            and change.kind != "sharing"
            and ((one in sources and other in targets) or (other in sources and one in targets))
        }
        true = {(kind, before[kind], after[kind]) for kind in before if before[kind] != after[kind]}
        # Restores that are throttled just like backups, before and after, are no news.
        if (
            ("restore", before["limit"], after["limit"]) in true
            and before["limit"]
            and after["limit"]
        ):
            true.remove(("restore", before["limit"], after["limit"]))
        assert told == true
    for change in changes:
        flow = *map(parse_address, change.witness[:2]), change.witness.at
        if change.kind != "sharing":
            assert [behaviour(side, *flow)[change.kind] for side in (old, new)] == [
                change.before,
                change.after,
            ]


@given(
    strategies.rules(3),
    strategies.rules(2),
    strategies.rules(2),
    st.lists(st.sampled_from(PAIRS), min_size=2, max_size=5),
)
def test_no_difference_means_the_same_caps_for_any_jobs(common, gone, come, flows):
    jobs = tuple(
        Job(f"j{n}", (format_address(a),), (format_address(b),)) for n, (a, b) in enumerate(flows)
    )
    old, new = Site(rules=common + gone, jobs=jobs), Site(rules=come + common, jobs=jobs)
    assert throttlelint.diff(old, new).changes or caps(old) == caps(new)


@given(strategies.rules(wide=True), st.randoms(use_true_random=False))
def test_renaming_reordering_and_reversing_are_no_change(rules, random):
    turned = [replace(r, name=f"new {r.name}", source=r.target, target=r.source) for r in rules]
    random.shuffle(turned)
    assert throttlelint.diff(Site(rules=rules), Site(rules=tuple(turned))).changes == []
