"""Small random sites, in which brute force can try every pair of addresses and every moment."""

from dataclasses import replace

from hypothesis import strategies as st
from support import DAY, HOUR, MB

from throttlelint.model.addresses import ANY, PUBLIC, UNKNOWN, AddressSet
from throttlelint.model.notation import Interface, parse_address
from throttlelint.model.schedule import Deadline
from throttlelint.model.site import Host, Job, Link, Repository, Rule, Site, Tenant
from throttlelint.model.week import ALWAYS, Window

V4 = [parse_address(f"10.0.0.{n}") for n in range(1, 7)]
V6 = [parse_address(f"fd00::{n}") for n in range(1, 4)]
EDGES = [0, DAY + 8 * HOUR, 3 * DAY, 6 * DAY + 22 * HOUR, 7 * DAY]
MOMENTS = EDGES[:-1]


def ranges(addresses):
    ends = st.tuples(st.sampled_from(addresses), st.sampled_from(addresses))
    return ends.map(lambda pair: AddressSet((min(pair), max(pair) + 1)))


def maybe(values):
    return st.none() | (st.sampled_from(values) if isinstance(values, list) else values)


sides = st.lists(ranges(V4), min_size=1, max_size=2).map(AddressSet.union)
windows = st.just(ALWAYS) | st.sets(st.integers(0, 3), min_size=1).map(
    lambda chosen: Window.of((EDGES[n], EDGES[n + 1]) for n in chosen)
)
RATES = [float(n * MB) for n in (10, 20, 60)]


@st.composite
def rules(draw, most=6, wide=False):
    made = []
    for number in range(draw(st.integers(0, most))):
        source, target = draw(sides), draw(sides)
        if draw(st.integers(0, 4)) == 4:
            source, target = source | draw(ranges(V6)), target | draw(ranges(V6))
        if wide and draw(st.integers(0, 3)) == 3:
            source, target = draw(st.sampled_from([source, ANY])), PUBLIC
        limit, window = draw(st.sampled_from([*RATES, *RATES, None])), draw(windows)
        otherwise = draw(maybe(RATES)) if limit and window != ALWAYS else None
        flags = draw(st.booleans()), draw(st.booleans())
        made.append(Rule(f"r{number}", source, target, limit, window, otherwise, *flags))
    return tuple(made)


@st.composite
def hosts(draw):
    made = []
    for number in range(3):
        own = [V4[2 * number], V4[2 * number + 1], V6[number]]
        addresses = [own[0], *draw(st.lists(st.sampled_from(own[1:]), unique=True))]
        made.append(
            Host(
                f"h{number}",
                tuple(map(Interface, addresses)),
                seen_as=UNKNOWN if draw(st.integers(0, 7)) == 7 else None,
                max_tasks=draw(maybe([1, 2, 3])),
                throughput=draw(maybe(RATES)),
            )
        )
    return tuple(made)


@st.composite
def jobs(draw, number, scheduled):
    names = st.sampled_from(["h0", "h1", "h2", "s0", "s1", "internet"])
    ends = st.lists(names, min_size=1, max_size=2, unique=True).map(tuple)
    job = Job(
        f"j{number}",
        draw(ends.filter(lambda chosen: "internet" not in chosen)),
        draw(ends),
        kind=draw(st.sampled_from(["backup", "backup", "restore"])),
        tenant=draw(maybe(["t0", "t1"])),
        streams=draw(st.integers(1, 3)),
        limit=draw(maybe(RATES)),
        stream_speed=draw(maybe(RATES)),
        max_tasks=draw(maybe([1, 2])),
    )
    if not scheduled:
        return job
    sizes = st.sampled_from([6e10, 3e11, 1.2e12])
    starts = st.sets(st.sampled_from([*MOMENTS, HOUR, DAY + 7 * HOUR]), min_size=1, max_size=2)
    after = draw(maybe([f"j{n}" for n in range(number)])) if number else None
    return replace(
        job,
        disks=tuple(draw(sizes) for _ in range(job.streams)),
        start=() if after else tuple(sorted(draw(starts))),
        after=after,
        deadline=draw(maybe([Deadline(8 * HOUR), Deadline(2 * DAY)])),
        window=draw(windows),
        outside=draw(st.sampled_from(["stop", "pause"])),
    )


@st.composite
def sites(draw, scheduled=False):
    links = []
    for number in range(draw(st.integers(0, 3))):
        one = draw(ranges(V4))
        other = draw(st.sampled_from([PUBLIC, ANY, AddressSet((V4[0] - 1, V4[-1] + 1)) - one]))
        links.append(Link(f"l{number}", (one, other), draw(st.sampled_from(RATES))))
    slots, kinds = maybe([1, 2, 4]), st.sampled_from(["cloud-connect", "self-service"])
    return Site(
        split=draw(st.sampled_from(["job", "task"])),
        quota_mode=draw(maybe([0, 2])),
        hosts=draw(hosts()),
        repositories=tuple(
            Repository(f"s{n}", f"h{n + 1}", draw(maybe(RATES)), draw(slots)) for n in (0, 1)
        ),
        tenants=tuple(
            Tenant(f"t{n}", draw(kinds), draw(maybe(RATES)), draw(slots)) for n in (0, 1)
        ),
        links=tuple(links),
        rules=draw(rules(4, wide=True)),
        jobs=tuple(draw(jobs(number, scheduled)) for number in range(draw(st.integers(1, 4)))),
    )
