"""Veeam's data mover and job logs, read as a stream because they reach gigabytes."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from itertools import chain, pairwise
from typing import BinaryIO, Literal, NamedTuple

from ..model.errors import Origin
from ..model.logs import Clue
from ..model.week import DAY, HOUR, MINUTE

Progress = Callable[[int], None]
"""Called with each count of bytes read."""

_CHUNK = 2**16
_LONGEST_LINE = 2**16
_MOST_CLUES = 1000
_STAMP = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) +([01]\d|2[0-3]):([0-5]\d):\d\d")
_LOG_LINE = re.compile(_STAMP.pattern + r"[.\d]*\] *<")


class _Sign(NamedTuple):
    kind: Literal["bandwidth", "quota-request", "quota-wait", "bottleneck", "load"]
    needle: str
    """Plain text, which is found many times faster than a pattern."""
    value: re.Pattern[str] | None = None


_SIGNS = (
    _Sign("bandwidth", "Bandwidth", re.compile(r"Kbps(?:Read|Write)Bandwidth *= *(\d{1,10})\b")),
    _Sign("quota-request", "IncreaseStgSizeLimit"),
    _Sign("quota-wait", "Waiting for quota increase"),
    _Sign("bottleneck", "Primary bottleneck", re.compile(r"Primary bottleneck: *(\w{1,20})")),
    _Sign("load", "Load: Source"),
)


def is_log(head: str) -> bool:
    """By its time stamps or, for pasted lines, by what they say; but a table may quote both."""
    lines = [line for line in head[:20_000].splitlines() if line.strip()][:200]
    return any(
        _LOG_LINE.match(line.lstrip()[1:])
        or _LOG_LINE.match(line.lstrip())
        or (not set(line) & set(',;"#') and any(sign.needle in line for sign in _SIGNS[1:]))
        or re.search(r"Kbps(Read|Write)Bandwidth *=", line.partition("#")[0])
        for line in lines
    )


def _moment(line: str) -> int | None:
    stamp = _STAMP.search(line, 0, 40)
    if not stamp:
        return None
    day, month, year, hour, minute = map(int, stamp.groups())
    try:
        return date(year, month, day).weekday() * DAY + hour * HOUR + minute * MINUTE
    except ValueError:
        return None


def _whole_lines(head: bytes, stream: BinaryIO, encoding: str, progress: Progress) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    for block in chain([head], iter(lambda: stream.read(_CHUNK), b"")):
        data = block + stream.readline(_LONGEST_LINE)
        progress(len(data))
        yield decoder.decode(data)


def _sightings(sign: _Sign, text: str) -> Iterator[tuple[str, int, str]]:
    """Each value in the text, how often it stands there, and the words that say it."""
    parts = text.rsplit(sign.needle)  # Python searches backwards twice as fast as forwards.
    if sign.value is None:
        yield from [("", len(parts) - 1, sign.needle)] if parts[1:] else []
        return
    around = Counter(
        (one[-10:], "".join(other[:40].partition("\n")[:2])) for one, other in pairwise(parts)
    )
    for (before, after), times in around.items():
        if found := sign.value.search(before + sign.needle + after):
            yield found[1], times, found.string[found.start() : found.end() + 1]


def read_log(
    head: bytes, stream: BinaryIO, encoding: str, origin: Origin, progress: Progress
) -> list[Clue]:
    clues: dict[tuple[str, str], Clue] = {}
    lines_before = 0
    for text in _whole_lines(head, stream, encoding, progress):
        sighted = None
        for sign in _SIGNS:
            if sign.kind == "load" and lines_before and sighted != "bottleneck":
                continue  # Veeam writes the two together, which saves a pass over the log.
            for value, times, words in _sightings(sign, text):
                sighted = sign.kind
                if known := clues.get((sign.kind, value)):
                    clues[sign.kind, value] = known._replace(times=known.times + times)
                elif len(clues) < _MOST_CLUES or sign.kind != "bandwidth":
                    at = text.find(words)
                    start = max(text.rfind("\n", 0, at) + 1, at - 200)
                    line = text[start : at + 200].partition("\n")[0].lstrip("\ufeff")
                    number = lines_before + text.count("\n", 0, at) + 1
                    where = Origin(origin.file, number, quote=" ".join(line.split()))
                    clues[sign.kind, value] = Clue(sign.kind, value, times, where, _moment(line))
        lines_before += text.count("\n")
    return list(clues.values())
