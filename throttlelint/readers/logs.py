"""Veeam's data mover and job logs, read as a stream because they reach gigabytes."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from itertools import chain
from typing import BinaryIO, Literal, NamedTuple

from ..model.errors import Origin
from ..model.logs import Clue
from ..model.week import DAY, HOUR, MINUTE

Progress = Callable[[int], None]
"""Called with each count of bytes read."""

_CHUNK = 2**18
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
    rest = ""
    for data in chain([head], iter(lambda: stream.read(_CHUNK), b"")):
        text = rest + decoder.decode(data)
        cut = max(text.rfind("\n") + 1, len(text) - _LONGEST_LINE)
        rest = text[cut:]
        progress(len(data))
        yield text[:cut]
    yield rest


def _sightings(sign: _Sign, text: str) -> Iterator[tuple[str, int, Callable[[], int]]]:
    """Each value in the text, how often it stands there, and a way to find its first place."""
    # Most stretches of a log have none, and searching backwards finds that out in half the time.
    last = text.rfind(sign.needle)
    if last < 0:
        return
    first = text.find(sign.needle)
    start, end = text.rfind("\n", 0, first) + 1, text.find("\n", last) + 1 or len(text)
    if sign.value is None:
        yield "", text.count(sign.needle, start, end), lambda: first
        return
    for value, times in Counter(sign.value.findall(text, start, end)).items():
        yield value, times, partial(_first_place, sign.value, text, start, value)


def _first_place(pattern: re.Pattern[str], text: str, at: int, value: str) -> int:
    return next(found.start() for found in pattern.finditer(text, at) if found[1] == value)


def read_log(
    head: bytes, stream: BinaryIO, encoding: str, origin: Origin, progress: Progress
) -> list[Clue]:
    clues: dict[tuple[str, str], Clue] = {}
    lines_before = 0
    for text in _whole_lines(head, stream, encoding, progress):
        for sign in _SIGNS:
            for value, times, place in _sightings(sign, text):
                if known := clues.get((sign.kind, value)):
                    clues[sign.kind, value] = known._replace(times=known.times + times)
                elif len(clues) < _MOST_CLUES or sign.kind != "bandwidth":
                    at = place()
                    start = max(text.rfind("\n", 0, at) + 1, at - 200)
                    line = text[start : at + 200].partition("\n")[0].lstrip("\ufeff")
                    number = lines_before + text.count("\n", 0, at) + 1
                    where = Origin(origin.file, number, quote=" ".join(line.split()))
                    clues[sign.kind, value] = Clue(sign.kind, value, times, where, _moment(line))
        lines_before += len(text) - len(text.replace("\n", ""))  # Twice as fast as `count`.
    return list(clues.values())
