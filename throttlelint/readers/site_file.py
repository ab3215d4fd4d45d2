"""The site file, as YAML or JSON."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ..model.errors import InputError, Origin, suggest
from ..model.words import quoted
from .batch import Batch
from .entries import FIELDS, LISTS, Rank, noun
from .tree import Record

TOP_KEYS = (*FIELDS["settings"], *LISTS, "$schema")
_QUOTED_LINES = 10


def has_site_keys(keys: Collection[str]) -> bool:
    """Whether most of a file's top keys are ours, or near enough to be misspelt ones."""
    ours = [key for key in list(keys)[:100] if key in TOP_KEYS or suggest(key, TOP_KEYS)]
    return 2 * len(ours) > len(keys) and (ours != ["version"] or len(keys) == 1)


def yaml_keys(text: str) -> set[str]:
    """The top keys of what looks like YAML, found without parsing it."""
    first = re.search(r"""^( *)(\{ *)?["']?[\w$]+["']? ?:(?=\s|$)""", text[:100_000], re.MULTILINE)
    if not first:
        return set()
    pattern = rf"""^{first[1]}(?:\{{ *)?["']?([\w$]+)["']? ?:(?=\s|$)"""
    return {key.lower() for key in re.findall(pattern, text, re.MULTILINE)}


def _place(record: Record, origin: Origin, quote: str = "") -> Origin:
    elsewhere = {
        key: Origin(origin.file, line) for key, line in record.lines.items() if line != record.line
    }
    return Origin(origin.file, record.line, "", quote, elsewhere or None)


def _refuse_unknown(record: Record, known: Collection[str], what: str, place: Origin) -> None:
    for key, value in record.items():
        if key not in known:
            remedy = suggest(key, known) or f"The keys are {', '.join(known)}. "
            if value is None:
                remedy = "Inside { }, put quotes around a value that holds a comma. " + remedy
            raise InputError(f"{quoted(key)} is not a key of {what}", remedy.strip(), place.of(key))


def _quote(record: Record, lines: Sequence[str]) -> str:
    last = max(record.lines.values(), default=record.line)
    written = lines[record.line - 1 : min(last, record.line + _QUOTED_LINES)]
    if all(len(line) < 300 for line in written):
        return "\n".join(written).rstrip()
    return ", ".join(f"{k}: {v}" for k, v in record.items() if isinstance(v, str))[:300]


def read_site_file(tree: Any, text: str, origin: Origin, batch: Batch) -> None:
    if not isinstance(tree, Record):
        raise InputError("a site file is a mapping", 'Start with a key such as "rules:".', origin)
    top = _place(tree, origin)
    _refuse_unknown(tree, TOP_KEYS, "a site file", top)
    settings = {key: tree[key] for key in FIELDS["settings"] if key in tree}
    batch.parse("settings", settings, top, Rank.SITE_FILE)
    lines = text.splitlines()
    for kind in LISTS:
        records = tree.get(kind) or []
        if not isinstance(records, list) or not all(isinstance(one, Record) for one in records):
            raise InputError(
                f"{kind} must be a list of entries",
                f'Start each {noun(kind)} with "- ", followed by its keys and values.',
                top.of(kind),
            )
        for record in records:
            place = _place(record, origin, _quote(record, lines))
            if not record.keys() <= FIELDS[kind].keys():
                _refuse_unknown(record, FIELDS[kind], f"a {noun(kind)}", place)
            batch.parse(kind, record, place, Rank.SITE_FILE)
