"""The matcher, the allocator and the forecast against the naive model."""

from collections import Counter
from dataclasses import replace
from itertools import product
from math import inf

import naive
import pytest
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st
from support import MBIT, WEEK

import throttlelint
from throttlelint.engine.forecast import forecast
from throttlelint.engine.topology import Topology
from throttlelint.model.notation import format_address
from throttlelint.model.schedule import Deadline
from throttlelint.model.site import Host, Job, Site
from throttlelint.model.week import format_moment

moments = st.sampled_from(strategies.MOMENTS)


@given(strategies.rules(wide=True), moments)
def test_match_agrees_with_brute_force_on_addresses(rules, moment):
    pairs = [(a, b) for a, b in product(strategies.V4 + strategies.V6 + naive.CLOUD, repeat=2)]
    texts = [tuple(map(format_address, pair)) for pair in pairs]
    found = throttlelint.match(Site(rules=rules), texts, at=format_moment(moment)).flows
    for (one, other), flow in zip(pairs, found, strict=True):
        matching = [rule for rule in rules if one != other and naive.holds(rule, one, other)]
        assert flow.rules == tuple(rule.name for rule in matching)
        assert flow.limit == naive.lone_limit(matching, one, other, moment)


@given(strategies.sites(), st.booleans())
def test_explain_agrees_with_brute_force_on_hosts(site, restore):
    for source, target in product(["h0", "h1", "s0"], ["h1", "h2", "internet"]):
        result = throttlelint.explain(site, source, target, restore=restore)
        rules = naive.matching_rules(site, source, target)
        assert result.rules == [rule.name for rule in rules]
        assert [one.start for one in result.timeline] + [WEEK] == [0] + [
            one.end for one in result.timeline
        ]
        for moment in strategies.MOMENTS:
            stretch = next(one for one in result.timeline if one.start <= moment < one.end)
            limits = (naive.limit_of(rule, moment, restore) for rule in rules)
            assert stretch.limit == min(filter(None, limits), default=None)


def naive_caps(site, jobs, moment):
    running = []
    naive.admit(site, [naive.Stream(job) for job in jobs for _ in range(job.streams)], running)
    return naive.rates(site, running, moment)


@given(strategies.sites())
def test_predict_agrees_with_the_naive_allocator(site):
    for hours, caps in throttlelint.predict(site).periods:
        rates = naive_caps(site, site.jobs, hours.first)
        for job, cap in zip(site.jobs, caps, strict=True):
            own = sorted(
                (stream.ends, float(rate)) for stream, rate in rates.items() if stream.job is job
            )
            ours = sorted(
                ((s.source, s.target), s.rate or inf) for s in cap.streams for _ in range(s.number)
            )
            assert [ends for ends, _ in ours] == [ends for ends, _ in own]
            assert [rate for _, rate in ours] == pytest.approx([rate for _, rate in own])
            assert cap.queued == job.streams - len(own)
            assert (cap.alone or inf) == pytest.approx(
                sum(naive_caps(site, [job], hours.first).values())
            )


@given(strategies.sites(), moments)
def test_no_limit_capacity_or_slot_is_exceeded(site, moment):
    used, limits = Counter(), {}
    caps = throttlelint.predict(site, at=format_moment(moment)).periods[0].jobs
    for job, cap in zip(site.jobs, caps, strict=True):
        for one in cap.streams:
            stream = naive.Stream(job, ends=(one.source, one.target))
            shared = naive.pools(site, stream, moment) | naive.capacities(site, stream)
            slots = naive.slots_of(site, job, stream.ends)
            used.update(
                dict.fromkeys(shared, one.number * (one.rate or inf))
                | dict.fromkeys(slots, one.number)
            )
            limits |= shared | slots
    assert all(used[key] <= limit * (1 + 1e-9) for key, limit in limits.items())


@given(strategies.sites(scheduled=True))
def test_the_forecast_agrees_with_the_naive_simulator(site):
    week, runs = throttlelint.forecast(site), naive.simulate(site, 6 * WEEK)
    skipped = [(run, at) for run in runs for at in run.blocked if WEEK <= at < 2 * WEEK]
    expected = [
        r for r in runs if WEEK <= r.start < 2 * WEEK or any(r is run for run, _ in skipped)
    ]
    assert [run.job for run in week.runs] == [run.job.name for run in expected]
    assert sorted(one.job for one in week.skipped) == sorted(run.job.name for run, _ in skipped)
    for ours, theirs in zip(week.runs, expected, strict=True):
        assert ours.start == pytest.approx(float(theirs.start - WEEK), abs=1e-3)
        assert ours.finish == (
            theirs.finish and pytest.approx(float(theirs.finish - WEEK), abs=1e-3)
        )
        assert ours.size - ours.left == pytest.approx(float(theirs.moved), abs=1e3)


@given(strategies.sites(scheduled=True))
def test_bytes_are_conserved(site):
    site = replace(
        site, jobs=tuple(replace(job, stream_speed=job.stream_speed or 1e8) for job in site.jobs)
    )
    moved = []
    week = forecast(Topology(site), lambda _, start, end, rate: moved.append((end - start) * rate))
    assume(not week.warmed_up)
    assert sum(moved) == pytest.approx(sum(run.size - run.left for run in week.runs))


@given(strategies.sites(scheduled=True))
def test_a_host_never_runs_more_streams_than_it_has_slots(site):
    speed = 1e7
    jobs = [
        Job(
            j.name,
            ("h0",),
            ("internet",),
            streams=j.streams,
            disks=j.disks,
            start=j.start,
            after=j.after,
            window=j.window,
            outside=j.outside,
            stream_speed=speed,
        )
        for j in site.jobs
    ]
    site = Site(hosts=(Host("h0", site.hosts[0].addresses, max_tasks=2),), jobs=tuple(jobs))
    steps = Counter()

    def count_streams(_, start, end, rate):
        steps.update({start: round(rate / speed), end: -round(rate / speed)})

    forecast(Topology(site), count_streams)
    running = 0
    for moment in sorted(steps):
        running += steps[moment]
        assert 0 <= running <= 2


@given(strategies.sites(scheduled=True), st.sampled_from(["limit", "otherwise"]))
def test_the_planned_limit_meets_the_deadlines_and_one_less_does_not(site, vary):
    assume(site.rules and (vary == "limit" or site.rules[0].otherwise))
    site = replace(site, jobs=(replace(site.jobs[0], deadline=Deadline(WEEK / 2)), *site.jobs[1:]))
    limit = throttlelint.plan(site, rule="r0", vary=vary).limit

    def late_at(rate):
        rules = (replace(site.rules[0], **{vary: rate}), *site.rules[1:])
        return any(
            run.missed_deadline for run in throttlelint.forecast(replace(site, rules=rules)).runs
        )

    if limit is None:
        assert late_at(1e12)
    else:
        assert not late_at(limit)
        assert limit == MBIT or late_at(limit - MBIT) or any(job.after for job in site.jobs)
