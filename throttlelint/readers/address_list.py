"""Lists of addresses: one a line, or the prefix lists of AWS and Azure."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..model import limits
from ..model.addresses import AddressSet
from ..model.errors import InputError, Origin, suggest
from ..model.intervals import Span
from ..model.notation import format_span, looks_like_address, parse_span
from ..model.words import listed, quoted
from . import values, workbook
from .batch import Batch
from .entries import reading
from .files import Source, decode
from .table import refuse_long
from .tree import Record, parse_json

_BLOCK = 8000


def _spans(lines: Sequence[str], origin: Origin, above: int = 0) -> Iterator[tuple[int, Span]]:
    started = above > 0
    for number, line in enumerate(lines, above + 1):
        try:
            yield number, parse_span(line)
            started = True
        except InputError:
            written = line.partition("#")[0].replace('"', "")
            if started or re.search(r"\d\.\d+\.|::|^\s*[\d.]+\s*$", written):  # Else, a title.
                with reading(origin._replace(line=number)):
                    for item in values.split_addresses(written.strip()):
                        started = True
                        yield number, parse_span(item)


def _span_blocks(text: str, origin: Origin) -> Iterator[list[Span]]:
    """Most of a long list is bare addresses, which need no look at each line."""
    limits.refuse_above(limits.PREFIXES, text.count("\n") + text.count(","), "addresses", origin)
    start = above = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        lines = text[start:end].splitlines()
        try:
            yield list(map(parse_span, lines))
        except InputError:
            yield [span for _, span in _spans(lines, origin, above)]
        start, above = end, above + len(lines)


def read_address_list(text: str, origin: Origin, batch: Batch) -> bool:
    """In a site, a listed address is a host, and a listed range a subnet."""
    head = [line.partition("#")[0].strip() for line in text[:10_000].splitlines()]
    if not any(map(looks_like_address, [line for line in head if line][:2])):
        return False
    refuse_long(text, origin)
    for line, (start, stop) in _spans(text.splitlines(), origin):
        kind, key = ("hosts", "addresses") if stop - start == 1 else ("subnets", "network")
        batch.parse(kind, {key: format_span(start, stop)}, origin._replace(line=line))
    return True


class _Prefix(NamedTuple):
    prefix: str
    services: tuple[str, ...]
    region: str
    line: int


def cloud_prefixes(tree: object) -> list[_Prefix]:
    if not isinstance(tree, Record):
        return []
    aws = [
        _Prefix(prefix, (one.text("service"),), one.text("region"), one.line)
        for one in tree.records("prefixes") + tree.records("ipv6_prefixes")
        if (prefix := one.text("ip_prefix", "ipv6_prefix"))
    ]
    azure = []
    for tag in tree.records("values"):
        name = tag.text("name")
        service, _, region = name.partition(".")
        services = (name, service, tag.text("properties.systemService"))
        region = tag.text("properties.region") or region
        prefixes = tag.texts("properties.addressPrefixes")
        azure += [_Prefix(prefix, services, region, tag.line) for prefix in prefixes]
    return aws + azure


def _wanted(asked: Sequence[str], offered: set[str], what: str, origin: Origin) -> set[str]:
    folded = {name.casefold() for name in offered}
    for name in asked:
        if name.casefold() not in folded:
            remedy = suggest(name, offered) + f"It has {listed(sorted(offered - {''}), 8)}."
            raise InputError(f"the list has no {what} {quoted(name)}", remedy, origin)
    return {name.casefold() for name in asked} or folded


def _cloud_spans(
    text: str, origin: Origin, services: Sequence[str], regions: Sequence[str]
) -> Iterator[Span]:
    prefixes = cloud_prefixes(parse_json(text, origin))
    service = _wanted(services, {s for one in prefixes for s in one.services}, "service", origin)
    region = _wanted(regions, {one.region for one in prefixes}, "region", origin)
    for one in prefixes:
        if one.region.casefold() in region and service & set(map(str.casefold, one.services)):
            with reading(origin._replace(line=one.line)):
                yield parse_span(one.prefix)


def read_addresses(
    path: str, services: Sequence[str] = (), regions: Sequence[str] = ()
) -> AddressSet:
    """Every address of a list, as `--target` and `--exclude` take it."""
    source = Source(path)
    data, origin = source.read(), source.origin
    if data.startswith(workbook.MAGIC):
        rows = (cells for _, lines in workbook.sheets(data, origin) for _, cells in lines)
        text = "\n".join(",".join(cells) for cells in rows)
    else:
        text = decode(data).text
    del data
    if text.lstrip().startswith("{"):
        found = AddressSet.of(_cloud_spans(text, origin, services, regions))
    elif services or regions:
        raise InputError(
            "a plain list has no services or regions", "Leave out --service and --region.", origin
        )
    else:
        found = AddressSet.of(chain.from_iterable(_span_blocks(text, origin)))
    if not found:
        raise InputError(
            "no address is in this list"
            + " for that service and region" * bool(services or regions),
            "Give one address, CIDR or range a line, or the prefix list of AWS or Azure.",
            origin,
        )
    return found
