"""An `expect` entry of the site file does not hold.

An entry states the rule limit of a lone flow: `at_least`, `at_most` or both, at all hours or in
a `window`. Between subnets it must hold for every pair of addresses. Where an end has no
address, it cannot be shown to hold, and so fails.

Example:

    rules:
      - {name: DR, source: 10.1.0.0/16, target: 10.2.0.0/16, limit: 100 Mbps}
    expect:
      - {from: 10.1.0.5, to: 10.2.0.5, at_least: 1 Gbps}
"""

from collections.abc import Iterator
from math import inf

from ..engine.coverage import hours_at_most, just_below
from ..engine.index import bits
from ..engine.matching import lowest_at, timeline
from ..engine.witness import Witness
from ..model.addresses import AddressSet
from ..model.directory import End
from ..model.site import Expectation, Rule
from ..model.units import format_rate
from ..model.week import Window, format_moment
from .audit import Audit
from .finding import Finding

SEVERITY = "error"
NEEDS = ("expect",)


def _samples(
    audit: Audit, expected: Expectation, source: End, target: End
) -> Iterator[Witness | None]:
    """Flows and moments among which is a failure, if there is any."""
    matcher, coverage = audit.matcher, audit.coverage
    met = matcher.match(source, target) & matcher.throttling
    if not source.is_network and not target.is_network:
        for stretch in timeline(matcher.pick(met)):
            if hours := expected.window & Window(stretch[:2]):
                yield Witness(source.name, target.name, hours.first)
        return

    def named(sources: AddressSet, targets: AddressSet, at: int) -> Witness | None:
        found = audit.witness(sources, targets, at)
        return found and Witness(
            found.source if source.is_network else source.name,
            found.target if target.is_network else target.name,
            at,
        )

    if expected.at_least:
        for place in bits(met):
            hours = (
                hours_at_most(matcher.rules[place], just_below(expected.at_least)) & expected.window
            )
            sides = matcher.source_sets[place], matcher.target_sets[place]
            for near, far in (sides, sides[::-1]) if hours else ():
                for box in Rule("", source.seen & near, target.seen & far).boxes():
                    yield named(*box, hours.first)
    if not expected.at_most:
        return
    if source.is_network and target.is_network:
        gap = coverage.gap(source.seen, target.seen, expected.window, expected.at_most, met)
        yield gap and named(*gap)
        return
    # Any one address of a host brings it under a rule, so its addresses' partners add up.
    host, network = (target, source) if source.is_network else (source, target)
    for at in coverage.moments(expected.window):
        able = met & coverage.at_most(expected.at_most, at)
        for own, far in Rule("", host.seen, network.seen).boxes():
            if free := far - matcher.partners(own, able):
                yield named(*((free, own) if source.is_network else (own, free)), at)


def _failure(audit: Audit, expected: Expectation) -> Finding | None:
    source, target = map(audit.directory.place, (expected.source, expected.target))
    for end in (source, target):
        if not end.seen:
            message = f'"{end.name}" has no address, so "{expected.name}" cannot be shown to hold.'
            return Finding("error", expected, message, "Add its addresses to the inputs.")
    for witness in filter(None, _samples(audit, expected, source, target)):
        rules = audit.matcher.pick(audit.matcher.match(*map(audit.directory.place, witness[:2])))
        limit, name = lowest_at(rules, witness.at)
        flow_at = f"{witness.source} → {witness.target} on {format_moment(witness.at)}"
        if limit and expected.at_least and limit < expected.at_least:
            wanted, remedy = (
                f"at least {format_rate(expected.at_least)}",
                f'Raise or narrow rule "{name}"',
            )
        elif expected.at_most and (limit or inf) > expected.at_most:
            wanted, remedy = f"at most {format_rate(expected.at_most)}", "Add a rule or lower one"
        else:
            continue
        got = f'rule "{name}" gives it {format_rate(limit)}' if limit else "the rules show no limit"
        return Finding(
            "error",
            expected,
            f"{flow_at} should get {wanted}, but {got}.",
            f"{remedy}, or change the expectation.",
            [rule for rule in rules if rule.name == name],
            witness,
        )
    return None


def check(audit: Audit) -> Iterator[Finding]:
    return filter(None, (_failure(audit, expected) for expected in audit.site.expect))
