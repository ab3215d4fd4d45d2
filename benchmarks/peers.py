"""The same work done with other tools: `python peers.py NAME OUTPUT INPUT...`."""

import csv
import json
import sys
from pathlib import Path


def _rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.reader(file))[1:]


def _cidr(first, last):
    from ipaddress import ip_address, summarize_address_range

    return str(next(summarize_address_range(ip_address(first), ip_address(last))))


def bare_typer(output):
    import typer

    app = typer.Typer(add_completion=False)

    @app.command()
    def hello(name: str):
        output.write(name)

    app(["world"])


def aerleon_shades(output, rules):
    from absl import logging
    from aerleon.lib import naming, policy

    definitions, terms = naming.Naming(), []
    for name, *ends in (row[:5] for row in _rows(rules)):
        definitions.ParseNetworkList(
            [f"S{name} = {_cidr(*ends[:2])}", f"T{name} = {_cidr(*ends[2:])}"]
        )
        terms.append(
            f"term {name} {{ source-address:: S{name} destination-address:: T{name} action:: accept }}"
        )
    logging.warning = lambda message, *_: output.write(message.split()[0] + "\n")
    policy.ParsePolicy(
        "header { target:: juniper rules }\n" + "\n".join(terms), definitions, shade_check=True
    )


def netaddr_pairs(output, rules):
    from netaddr import IPRange

    live = [
        (
            row[0],
            IPRange(*row[1:3]),
            IPRange(*row[3:5]),
            int(row[8]),
            int(row[10].replace(",", ""), 2),
        )
        for row in _rows(rules)
    ]
    for place in reversed(range(len(live))):
        name, source, target, limit, hours = live[place]
        for other, near, far, lower, covered in live:
            holds = (source in near and target in far) or (source in far and target in near)
            if holds and lower <= limit and other != name:
                hours &= ~covered
        if not hours:
            output.write(name + "\n")
            del live[place]


def _write_matches(output, rules, flows, match):
    writer = csv.writer(output)
    writer.writerow(["from", "to", "rules", "limit"])
    verdicts = {}
    for source, target in _rows(flows):
        found = match(source, target)
        if found not in verdicts:
            met = [rules[place] for place in sorted(found)]
            verdicts[found] = (
                "; ".join(r[0] for r in met),
                min((int(r[8]) * 125e3 for r in met), default=""),
            )
        writer.writerow((source, target, *verdicts[found]))


def intervaltree_match(output, rules, flows):
    from ipaddress import ip_address

    from intervaltree import IntervalTree

    rules = _rows(rules)
    sources, targets = (
        IntervalTree.from_tuples(
            (int(ip_address(r[at])), int(ip_address(r[at + 1])) + 1, n) for n, r in enumerate(rules)
        )
        for at in (1, 3)
    )

    def holding(tree, address):
        return {interval.data for interval in tree.at(address)}

    def match(*ends):
        one, other = (int(ip_address(end)) for end in ends)
        return frozenset(
            holding(sources, one) & holding(targets, other)
            | holding(targets, one) & holding(sources, other)
        )

    _write_matches(output, rules, flows, match)


def pytricia_match(output, rules, flows):
    import pytricia

    rules = _rows(rules)
    sources, targets = tries = pytricia.PyTricia(), pytricia.PyTricia()
    for trie, at in zip(tries, (1, 3), strict=True):
        trie["0.0.0.0/0"] = frozenset()
        blocks = [(_cidr(*rule[at : at + 2]), n) for n, rule in enumerate(rules)]
        # A trie gives only the longest prefix, so each also carries the rules of those above it.
        for block, n in sorted(blocks, key=lambda one: int(one[0].partition("/")[2])):
            trie[block] = trie[block] | {n}
    _write_matches(
        output, rules, flows, lambda a, b: sources[a] & targets[b] | targets[a] & sources[b]
    )


def netaddr_merge(output, prefixes):
    from netaddr import cidr_merge

    output.writelines(f"{block}\n" for block in cidr_merge(Path(prefixes).read_text().split()))


def simgrid_forecast(output, path):
    import simgrid

    site = json.loads(Path(path).read_bytes())
    settings = ["network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"]
    engine = simgrid.Engine(
        ["peer", "--log=root.thres:critical", *(f"--cfg={one}" for one in settings)]
    )
    zone = simgrid.NetZone.create_full_zone("site")
    hosts, out, back = {}, {}, {}
    for number, link in enumerate(site["links"]):
        name, capacity = f"10.{number}.0.1", int(link["capacity"].split()[0]) * 125e6
        hosts[name] = zone.create_host(name, 1e9).seal()
        out[name], back[name] = (
            zone.create_link(f"{way}{number}", capacity).seal() for way in "ob"
        )
    for source, target in {(job["from"], job["to"]) for job in site["jobs"]}:
        route = [simgrid.LinkInRoute(out[source]), simgrid.LinkInRoute(back[target])]
        zone.add_route(hosts[source].netpoint, hosts[target].netpoint, None, None, route, False)
    zone.seal()

    def send(job):
        simgrid.this_actor.sleep_until(20 * 3600 + int(job["start"][-2:]) * 60)
        simgrid.Comm.sendto(
            hosts[job["from"]], hosts[job["to"]], int(job["size"].split()[0]) * 10**6
        )
        output.write(f"{job['name']} {simgrid.Engine.clock}\n")

    for job in site["jobs"]:
        simgrid.Actor.create(job["name"], hosts[job["from"]], send, job)
    engine.run()


if __name__ == "__main__":
    with Path(sys.argv[2]).open("w", newline="") as result:
        globals()[sys.argv[1]](result, *sys.argv[3:])
