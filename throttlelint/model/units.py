"""Rates, sizes and lengths of time. Inside the program they are bytes and seconds."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from .errors import InputError
from .words import quoted

MBIT = 125_000
"""One Mbit/s in bytes per second."""
VEEAM_UNITS = {"MbitPerSec": MBIT, "MbytePerSec": 10**6, "KbytePerSec": 10**3}

_QUANTITY = re.compile(r"([-+]?[\d.,]{1,30}(?:[eE][-+]?\d{1,2})?)\s*([^\d].{0,20})?", re.ASCII)
_AMOUNT = r"(?P<prefix>[kmgtp]i?)?(?P<base>bits?|bytes?|b)"
_SIZE_UNIT = re.compile(_AMOUNT, re.IGNORECASE | re.ASCII)
_RATE_UNIT = re.compile(
    _AMOUNT + r"(?:(?P<ps>ps)|(?:/|per)(?P<per>s|sec|spec|second|min|h|hr|hour|d|day))",
    re.IGNORECASE | re.ASCII,
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LENGTH_PART = r"(\d{1,9}(?:\.\d{1,9})?)\s*(d(?:ays?)?|h(?:rs?|ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"  # noqa: E501


def parse_number(text: str) -> Decimal:
    """A number with a decimal point or a decimal comma."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"{quoted(text)} is ambiguous",
            f"Write {text.replace(',', '')} or {Decimal(text.replace(',', '.')).normalize():f}.",
        )
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    if not re.fullmatch(r"[-+]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?\d\d?)?", text):
        raise InputError(f"{quoted(text)} is not a number", "Write one such as 100 or 12.5.")
    return Decimal(text.replace(",", "."))


def is_unit(text: str) -> bool:
    return bool(_RATE_UNIT.fullmatch(text) or _SIZE_UNIT.fullmatch(text))


def _parse_quantity(text: str, grammar: re.Pattern[str], per: str, what: str) -> float:
    parts = _QUANTITY.fullmatch(" ".join(text.split()))
    examples = "100 Mbit/s or 12.5 MB/s" if per else "500 GB or 1.5 TiB"
    if not parts:
        raise InputError(f"{quoted(text)} is not a {what}", f"Write one such as {examples}.")
    number, written = parts[1], (parts[2] or "").replace(" ", "")
    value = parse_number(number)
    if not written:
        readings = f"{number} Mbit/s or {number} MB/s" if per else f"{number} GB or {number} GiB"
        raise InputError(f"{quoted(text)} has no unit, so it is ambiguous", f"Write {readings}.")
    unit = grammar.fullmatch(written)
    if not unit:
        raise InputError(f"{quoted(text)} has no known unit", f"Write a {what} such as {examples}.")
    prefix, base = (unit["prefix"] or "").capitalize(), unit["base"]
    lost_case = written.isupper() if base == "B" and per else written.islower()
    if len(base) == 1 and lost_case and not (base == "b" and written.endswith("ps")):
        raise InputError(
            f"{quoted(text)} is ambiguous: bits and bytes differ eightfold",
            f"Write {number} {prefix}bit{per} for bits or {number} {prefix}B{per} for bytes.",
        )
    if prefix:
        value *= (1024 if prefix.endswith("i") else 1000) ** ("KMGTP".index(prefix[0]) + 1)
    if base == "b" or base.lower().startswith("bit"):
        value /= 8
    if per and unit["per"]:
        value /= _SECONDS[unit["per"][0].lower()]
    if value <= 0:
        raise InputError(f"{quoted(text)} is not above zero", f"Give a {what} above zero.")
    if not 0.001 <= value <= 10**21:
        raise InputError(f"{quoted(text)} is no real {what}", "Check the number and its unit.")
    return float(value)


@lru_cache(maxsize=4096)
def parse_rate(text: str) -> float:
    """Bytes per second.

    >>> parse_rate("50 Mbps")
    6250000.0
    """
    return _parse_quantity(text, _RATE_UNIT, "/s", "rate")


def parse_rate_range(text: str) -> tuple[float, float]:
    """`5-7 MB/s`, `40 Mbps to 7 MB/s`, or one rate."""
    parts = re.split(r"(?<![eE])[-–]|\bto\b", text.strip(), maxsplit=1)
    high = _QUANTITY.fullmatch(parts[-1].strip())
    if len(parts) == 1 or not high or not parts[0]:
        return parse_rate(text), parse_rate(text)
    low = parts[0].strip()
    rates = parse_rate(parts[1]), parse_rate(low + (high[2] or "") * low[-1].isdigit())
    return min(rates), max(rates)


@lru_cache(maxsize=4096)
def parse_size(text: str) -> float:
    """Bytes."""
    return _parse_quantity(text, _SIZE_UNIT, "", "size")


def parse_duration(text: str) -> float:
    """Seconds, from `8h`, `1h 30m`, `90 min` or the console's `01:30:00`."""
    lower = text.strip().lower()
    if clock := re.fullmatch(r"(\d{1,4}):([0-5]\d):([0-5]\d)", lower):
        seconds = float(int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3]))
    elif re.fullmatch(f"(?:{_LENGTH_PART}){{1,4}}", lower):
        seconds = sum(float(n) * _SECONDS[unit[0]] for n, unit in re.findall(_LENGTH_PART, lower))
    else:
        raise InputError(
            f"{quoted(text)} is not a length of time", "Write one such as 30m, 8h or 01:30:00."
        )
    if seconds <= 0:
        raise InputError(f"{quoted(text)} is no time at all", "Give a length above zero.")
    return seconds


def _scaled(value: float, units: tuple[str, ...]) -> str:
    for unit in units:
        if value < 999.995 or unit == units[-1]:
            break
        value /= 1000
    return f"{float(f'{value:.5g}'):,g} {unit}"


@lru_cache(maxsize=4096)
def format_rate(rate: float) -> str:
    return _scaled(rate * 8, ("bit/s", "kbit/s", "Mbit/s", "Gbit/s", "Tbit/s"))


@lru_cache(maxsize=4096)
def format_both(rate: float) -> str:
    """A rate in bits, as rules give it, and in bytes, as the console shows it."""
    return f"{format_rate(rate)} ({format_size(rate)}/s)"


def format_size(size: float) -> str:
    return _scaled(size, ("B", "kB", "MB", "GB", "TB", "PB"))


def format_duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.3g} s"
    if round(seconds) < 3600:
        whole, rest = divmod(round(seconds), 60)
        return f"{whole} min {rest} s" if rest else f"{whole} min"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if minutes else f"{hours:,} h"


def _exact(value: float, parse: Callable[[str], float], plain: str, *families: str) -> str:
    """A short text that reads back as this very value, in the first family that has one."""
    for family in families:
        numbers = ((value / parse(f"1 {unit}"), unit) for unit in family.split())
        texts = [f"{number:.6g} {unit}" for number, unit in numbers if 1 <= number < 10**6]
        if exact := [text for text in texts if parse(text) == value]:
            return min(exact, key=len)
    return f"{value!r}".removesuffix(".0") + f" {plain}"


@lru_cache(maxsize=4096)
def exact_rate(rate: float, in_bytes: bool = False) -> str:
    usual = ["Mbps Gbps kbps", "MB/s GB/s kB/s"][:: -1 if in_bytes else 1]
    return _exact(rate, parse_rate, "B/s", *usual, "MiB/s KiB/s", "TB/h GB/h")


@lru_cache(maxsize=4096)
def exact_size(size: float) -> str:
    return _exact(size, parse_size, "B", "TB GB MB kB TiB GiB MiB")


def exact_duration(seconds: float) -> str:
    for unit in "hm":
        if seconds % _SECONDS[unit] == 0:
            return f"{int(seconds // _SECONDS[unit])}{unit}"
    return f"{seconds:.9f}".rstrip("0").rstrip(".") + "s"
