"""Parsers for the values that fields hold, shared by every format."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple, TypeVar

from ..model import limits
from ..model.addresses import UNKNOWN, WORDS, AddressSet
from ..model.errors import InputError, suggest
from ..model.notation import Interface, looks_like_address, parse_interface, parse_span
from ..model.units import parse_rate, parse_size
from ..model.words import quoted

T = TypeVar("T")

# Excel saves TRUE and FALSE in its own language.
_YES = "true yes y 1 on enabled ja oui wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz истина"  # noqa: E501
_NO = "false no n 0 off disabled nein non falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь"  # noqa: E501
_ONE_ITEM = re.compile(r"[^\s,;|\[]+")
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


class Unresolved(NamedTuple):
    """An address set that holds names, which mean something only once all inputs are read."""

    addresses: AddressSet
    names: tuple[str, ...]


def text(value: Any) -> str:
    if not isinstance(value, str | bool):
        raise InputError("one value is needed here", "Remove the brackets, or put them in quotes.")
    return str(value).strip()


def name(value: Any) -> str:
    """Text that can be written out again: JSON's escapes can spell half a character."""
    return text(value).encode("utf-8", "replace").decode()


def texts(value: Any) -> list[str]:
    """A list, or the lines of one cell."""
    items = value if isinstance(value, list) else text(value).split("\n")
    return [one for item in items if item is not None and (one := text(item))]


def flag(value: Any) -> bool:
    word = text(value).casefold()
    if word not in _FLAGS:
        raise InputError(f"{quoted(value)} is neither true nor false", "Write true or false.")
    return _FLAGS[word]


def count(value: Any) -> int:
    whole = re.fullmatch(r"([0-9]{1,9})(?:[.,]00?)?", text(value))
    if not whole or not int(whole[1]):
        raise InputError(
            f"{quoted(value)} is not a whole number above zero", "Write one such as 4."
        )
    return int(whole[1])


def streams(value: Any) -> int:
    limits.refuse_above(limits.JOB_STREAMS, count(value), "streams in one job")
    return count(value)


def day(value: Any) -> date:
    try:
        return date.fromisoformat(text(value).removesuffix(" 00:00:00"))
    except ValueError:
        raise InputError(f"{quoted(value)} is not a date", "Write it as 2027-03-31.") from None


def one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        word = re.sub("[ _]", "-", text(value).lower())
        if word not in choices:
            remedy = f"{suggest(word, choices)}Write {' or '.join(choices)}."
            raise InputError(f"{quoted(value)} is not known", remedy)
        return word

    return parse


def or_none(parse: Callable[[str], T]) -> Callable[[Any], T | None]:
    """`none` clears a value that another input gives."""
    return lambda value: (
        None if text(value).lower() in ("none", "unlimited") else parse(text(value))
    )


def joined(parse: Callable[[str], T]) -> Callable[[Any], T]:
    """A list stands for its items with semicolons between them."""
    return lambda value: parse("; ".join(texts(value)))


def sizes(value: Any) -> tuple[float, ...]:
    items = [one for item in texts(value) for one in re.split(r";|(?<=[a-zA-Z]) ?,", item)]
    limits.refuse_above(limits.JOB_STREAMS, len(items), "disks in one job")
    return tuple(map(parse_size, items))


def ends(value: Any) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(map(name, texts(value))))
    limits.refuse_above(limits.CANDIDATES, len(names), "candidates for one end")
    return names


rate = or_none(parse_rate)


def split_addresses(value: Any) -> list[str]:
    """The items of a list or a cell. Spaces part addresses, but may stand inside a name."""
    cells = value if isinstance(value, list) else [value]
    if all(isinstance(cell, str) and _ONE_ITEM.fullmatch(cell) for cell in cells):
        return cells
    if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    items: list[str] = []
    for item in re.split(r"[,;|\n]", "\n".join(texts(value))):
        tight = re.sub(r" ?([-–/]) ?", r"\1", " ".join(item.split()))
        words = re.sub(r" (?=255\.)", "/", tight).split()
        items += words if all(map(looks_like_address, words)) else [item.strip()]
    return items


def interfaces(value: Any) -> tuple[Interface, ...]:
    return tuple(map(parse_interface, split_addresses(value)))


def networks(value: Any) -> AddressSet:
    return AddressSet.of(map(parse_span, split_addresses(value)))


def address_set(value: Any, words: dict[str, AddressSet] = WORDS) -> AddressSet | Unresolved:
    spans, names = [], []
    for item in split_addresses(value):
        if looks_like_address(item):
            spans.append(parse_span(item))
        elif item.lower() in words:
            spans += words[item.lower()].spans()
        else:
            names.append(name(item))
    if not spans and not names:
        raise InputError("the address set is empty", "Give an address, a range or a name.")
    return Unresolved(AddressSet.of(spans), tuple(names)) if names else AddressSet.of(spans)


def seen_as(value: Any) -> AddressSet | Unresolved:
    return address_set(value, WORDS | {"internet": UNKNOWN})


def two_sides(value: Any) -> tuple[AddressSet | Unresolved, ...]:
    sides = value if isinstance(value, list) else split_addresses(value)
    if len(sides) != 2:
        raise InputError("a link has two sides", "Write them as [10.0.0.0/8, internet].")
    return tuple(map(address_set, sides))
