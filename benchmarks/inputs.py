"""Seeded inputs for the benchmarks. Each function writes a file and returns its path."""

import json
import random
from ipaddress import IPv4Address, IPv6Address

EXPORT_HEADER = (
    "Name,SourceIPStart,SourceIPEnd,TargetIPStart,TargetIPEnd,EncryptionEnabled,ThrottlingEnabled,"
    "ThrottlingUnit,ThrottlingValue,ThrottlingWindowEnabled,ThrottlingWindowOptions\n"
)
TEN = 10 << 24
TARGETS = int(IPv4Address("172.16.0.0"))
LIMITS = (10, 20, 50, 100, 200, 500, 1000)


def v4(number):
    return str(IPv4Address(number))


def v6(number):
    return str(IPv6Address((0xFD << 120) + (number << 64)))


def _write(path, lines):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(lines)
    return path


def _block(rng, shortest, longest):
    size = 1 << 32 - rng.randint(shortest, longest)
    start = TEN + rng.randrange(2**24) // size * size
    return start, start + size - 1


def _range(rng):
    start = TEN + rng.randrange(2**24 - 2**19)
    return start, start + int(2 ** rng.uniform(4, 19))


def _hours(rng):
    first, length, days = rng.randrange(12), rng.randint(4, 12), rng.choice([range(1, 6), range(7)])
    return ",".join("01"[h // 24 in days and first <= h % 24 < first + length] for h in range(168))


def sides_of(shape, count, rng):
    """Each rule's first and last source and target address."""
    for number in range(count):
        if shape == "cidrs":
            yield *_block(rng, 12, 24), *(TARGETS + end % 2**20 for end in _block(rng, 14, 26))
        elif shape == "wide":
            yield *_block(rng, 11, 20), *_block(rng, 11, 20)
        elif shape == "overlapping":
            middle = TEN + 2**23
            yield tuple(middle + sign * rng.randrange(1, 2**23) for sign in (-1, 1, -1, 1))
        elif shape == "strips":
            step = 2**23 // count * 2
            low, high = TEN + number // 2 * step, TEN + (number // 2 + 1) * step - 1
            whole = TEN, TEN + count // 2 * step - 1
            near, far = ((low, high), whole) if number % 2 else (whole, (low, high))
            yield *near, far[0] + 2**23, far[1] + 2**23
        else:
            yield *_range(rng), *_range(rng)


def export(path, count, shape="ranges", windows=False, address=v4, seed=1, rising=False):
    """With `rising` limits, "the lowest wins" is a firewall's "the first wins"."""
    rng = random.Random(seed)
    always = ",".join("1" * 168)
    rows = (
        f"r{number},{','.join(map(address, sides))},True,True,MbitPerSec,{number + 1 if rising else rng.choice(LIMITS)},"
        f'{windowed},"{_hours(rng) if windowed else always}"\n'
        for number, sides in enumerate(sides_of(shape, count, rng))
        for windowed in [windows and rng.random() < 0.7]
    )
    return _write(path, [EXPORT_HEADER, *rows])


def flows(path, count, address=v4):
    rng = random.Random(2)
    rows = (
        f"{address(TEN + rng.randrange(2**24))},{address(TEN + rng.randrange(2**24))}\n"
        for _ in range(count)
    )
    return _write(path, ["from,to\n", *rows])


def prefixes(path, count):
    rng = random.Random(3)
    lengths = (rng.choice((22, 23, 24, 24, 24, 24, 28, 32)) for _ in range(count))
    return _write(path, (f"{v4(rng.getrandbits(n) << 32 - n)}/{n}\n" for n in lengths))


def burst(path, runs, routes=300, links=100):
    """Runs that start within an hour. Each network has a link, so a route crosses two."""
    rng = random.Random(4)
    pairs = [rng.sample(range(links), 2) for _ in range(routes)]
    site = {
        "links": [
            {
                "name": f"l{n}",
                "between": [f"10.{n}.0.0/16", "private"],
                "capacity": f"{rng.choice((1, 2, 5, 10))} Gbps",
            }
            for n in range(links)
        ],
        "jobs": [
            {
                "name": f"j{n}",
                "from": f"10.{one}.0.1",
                "to": f"10.{other}.0.1",
                "size": f"{rng.randint(1000, 100_000)} MB",
                "start": f"mon 20:{rng.randrange(60):02}",
            }
            for n, (one, other) in enumerate(rng.choices(pairs, k=runs))
        ],
    }
    return _write(path, [json.dumps(site)])


def log(path, size):
    rng = random.Random(5)
    stamp = "[08.03.2021 20:01:00.120] <  4108>"
    chatter = [
        f"{stamp} stg| Block {rng.getrandbits(40)} was written to the storage, offset [{rng.getrandbits(44)}].\n"
        for _ in range(20_000)
    ]
    chatter[::4000] = [
        f"{stamp} stg| Storage size quota exceeded. Waiting for quota increase.\n"
    ] * 5
    chatter[7] = f"{stamp} cli|   (EInt32) KbpsReadBandwidth = 5760\n"
    block = "".join(chatter)
    return _write(path, (block for _ in range(size // len(block) + 1)))


def estate(path, hosts, rules, jobs, seed=6):
    """A company: locations with subnets, hosts with several addresses, and a week of jobs."""
    rng = random.Random(seed)
    places = max(hosts // 100, 3)
    lines = ["subnets:\n"]
    lines += [
        f"  - {{name: site{p}-net{n}, network: 10.{p}.{n}.0/24, location: site{p}}}\n"
        for p in range(places)
        for n in range(4)
    ]
    lines.append("hosts:\n")
    for number in range(hosts):
        place, own = number % places, number // places + 1
        addresses = [f"10.{place}.{n}.{own}/24" for n in rng.sample(range(4), rng.randint(1, 3))]
        addresses += [f"fd00:{place}::{own}/64"] * (number % 3 == 0)
        addresses += [f"100.64.{place}.{own}"] * (number % 397 == 396)
        lines.append(
            f"  - {{name: host{number}, addresses: [{', '.join(addresses)}], max_tasks: 4}}\n"
        )
    lines.append("repositories:\n")
    lines += [
        f"  - {{name: repo{p}, host: host{p}, limit: 800 MB/s, max_tasks: 24}}\n"
        for p in range(places)
    ]
    lines.append("links:\n")
    lines += [
        f"  - {{name: wan{p}, between: [10.{p}.0.0/16, any], capacity: 1 Gbps}}\n"
        for p in range(places)
    ]
    lines.append(
        "rules:\n  - {name: Internet, source: any, target: internet, limit: 900 Mbps, encrypt: true}\n"
    )
    for number in range(rules - 1):
        one, other = rng.sample(range(places), 2)
        source = rng.choice([f"10.{one}.0.0/16", f"10.{one}.{rng.randrange(4)}.0/24"])
        window = f"mon-fri {rng.randint(5, 9):02}:00-{rng.randint(16, 21)}:00"
        lines.append(
            f"  - {{name: wan rule {number}, source: {source}, target: 10.{other}.0.0/16, "
            f"limit: {rng.choice(LIMITS[2:-1])} Mbps, window: {window}, otherwise: 800 Mbps}}\n"
        )
    lines.append("jobs:\n")
    for number in range(jobs):
        host = rng.randrange(places, hosts)
        target = rng.choices(
            [f"repo{host % places}", f"repo{rng.randrange(places)}", "internet"], (30, 9, 1)
        )[0]
        start = f"{rng.choice(('mon-fri ', '', 'sat '))}{rng.choice((19, 20, 21, 22, 23, 1, 12))}:{rng.randrange(60):02}"
        lines.append(
            f"  - {{name: job{number}, from: host{host}, to: {target}, streams: {rng.randint(1, 4)}, "
            f'size: {rng.randint(5, 150)} GB, stream_speed: 120 MB/s, start: "{start}", deadline: 8h}}\n'
        )
    return _write(path, lines)
