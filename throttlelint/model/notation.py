"""Addresses as text and as numbers.

Both IP families lie on one number line, IPv4 first, with a gap so that no range joins them.
Just past each family lies one more number, which stands for an unknown public address.
"""

import re
from collections.abc import Iterable, Iterator
from socket import AF_INET6, inet_ntop, inet_pton
from typing import NamedTuple

from .errors import InputError
from .intervals import Span
from .words import quoted

V4_STOP = 1 << 32
V6_START = 1 << 33
V6_STOP = V6_START + (1 << 128)
UNKNOWN_V4 = V4_STOP + 1
UNKNOWN_V6 = V6_STOP + 1

# Looking octets up is strict on every platform, and faster than the C library's parser.
_A, _B, _C, _D = ({str(n): n << shift for n in range(256)} for shift in (24, 16, 8, 0))
_LENGTHS = {str(length): length for length in range(129)}
_V4_LENGTHS = {1 << 32 - length: str(length) for length in range(33)}
_MAPPED = 0xFFFF


class Interface(NamedTuple):
    """An address of a host, with the length of its prefix where that is known."""

    address: int
    prefix: int | None = None

    @property
    def network(self) -> Span:
        return block(self.address, width(self.address) if self.prefix is None else self.prefix)

    def holds(self, address: int) -> bool:
        """Whether the address lies within this interface's own prefix."""
        start, stop = self.network
        return self.prefix is not None and start <= address < stop

    def __str__(self) -> str:
        return format_address(self.address) + ("" if self.prefix is None else f"/{self.prefix}")


def width(address: int) -> int:
    """The bits of the address's family: 32 or 128."""
    return 32 if address < V6_START else 128


def block(address: int, length: int) -> Span:
    """The CIDR block of that length around an address."""
    if address < V6_START:
        size = 1 << (32 - length)
        start = address & -size
    else:
        size = 1 << (128 - length)
        start = ((address - V6_START) & -size) + V6_START
    return start, start + size


def address_or_none(text: str) -> int | None:
    try:
        a, b, c, d = text.split(".")
        return _A[a] + _B[b] + _C[c] + _D[d]
    except (KeyError, ValueError):
        if ":" not in text:
            return None
    try:
        number = int.from_bytes(inet_pton(AF_INET6, text.partition("%")[0]))
    except (OSError, ValueError):
        return None
    return number % V4_STOP if number >> 32 == _MAPPED else number + V6_START


def parse_address(text: str) -> int:
    address = address_or_none(text)
    if address is not None:
        return address
    if re.fullmatch(r"\d+(\.\d+){3}", text) and re.search(r"\b0\d", text):
        raise InputError(
            f"{quoted(text)} is ambiguous, because some programs read a leading zero as octal",
            "Write the address without leading zeros.",
        )
    if re.fullmatch(r"\d+(\.\d+){1,2}", text):
        raise InputError(
            f"{quoted(text)} is ambiguous, because it has fewer than four parts",
            "Write all four, as in 10.1.0.0.",
        )
    raise InputError(
        f"{quoted(text)} is not an IP address", "Write one such as 10.1.0.5 or fd00::5."
    )


def _prefix_length(text: str, address: int, written: str) -> int:
    bits = width(address)
    length = _LENGTHS.get(text)
    if length is None:
        mask = address_or_none(text)
        if mask is not None and width(mask) == bits:
            hosts = (V4_STOP if bits == 32 else V6_STOP) - mask
            if hosts.bit_count() == 1:
                return bits + 1 - hosts.bit_length()
    else:
        if bits == 32 and ":" in written:
            length -= 96
        if 0 <= length <= bits:
            return length
    raise InputError(
        f"{quoted(text)} is not a prefix length or a subnet mask for {written}",
        f"Write a length from 0 to {bits}, or a mask such as 255.255.255.0.",
    )


def parse_interface(text: str) -> Interface:
    """An address, `address/length` or `address/mask`."""
    written, slash, suffix = text.partition("/")
    address = parse_address(written.strip())
    return Interface(address, _prefix_length(suffix.strip(), address, written) if slash else None)


def span_between(first: str, last: str) -> Span:
    start, end = parse_address(first), parse_address(last)
    if (start < V6_START) != (end < V6_START):
        raise InputError(
            f"the range {first}-{last} mixes IPv4 and IPv6", "Give each family its own range."
        )
    if start > end:
        raise InputError(f"the range {first}-{last} is reversed", f"Write {last}-{first}.")
    return start, end + 1


def parse_span(text: str) -> Span:
    """An address, a CIDR, `address/mask`, `first-last` or `10.1.*.*`."""
    try:
        a, b, c, ending = text.split(".")
        offset, size = _ENDINGS[ending]
        start = _A[a] + _B[b] + _C[c] + offset
        if size > 256:
            start &= -size
    except (KeyError, ValueError):
        return _parse_any_span(text)
    return start, start + size


class _Endings(dict[str, Span]):
    """What an ending such as `128/25` says. Long lists repeat a few, so each is parsed once."""

    def __missing__(self, ending: str) -> Span:
        if not re.fullmatch(r"\d+(/\d+)?", ending):
            raise KeyError(ending)
        start, stop = _parse_any_span(f"0.0.0.{ending}")
        self[ending] = start, stop - start
        return self[ending]


_ENDINGS = _Endings()


def _parse_any_span(text: str) -> Span:
    written, slash, suffix = text.partition("/")
    if slash:
        address = parse_address(written.rstrip())
        return block(address, _prefix_length(suffix.lstrip(), address, written))
    first, dash, last = text.replace("–", "-").partition("-")
    if dash:
        if not first.strip() or not last.strip():
            raise InputError(f"the range {quoted(text)} is half empty", "Give both of its ends.")
        return span_between(first.strip(), last.strip())
    if "*" in text and re.fullmatch(r"(\d+\.)*\*(\.\*)*", text) and text.count(".") == 3:
        return span_between(text.replace("*", "0"), text.replace("*", "255"))
    address = parse_address(text)
    return address, address + 1


def looks_like_address(text: str) -> bool:
    """Whether text is meant as an address or a range, rightly written or not, and is no name."""
    return bool(re.fullmatch(r"[\d*]+\.[\d.*/\s–-]*|[\da-fA-F]*:[\da-fA-F]*:[\w:.%/\s–-]*", text))


def format_address(address: int) -> str:
    if address < V4_STOP:
        return f"{_HALVES[address >> 16]}.{_HALVES[address & 0xFFFF]}"
    if address in (UNKNOWN_V4, UNKNOWN_V6):
        return "internet"
    return inet_ntop(AF_INET6, (address - V6_START).to_bytes(16))


def format_range(start: int, stop: int) -> str:
    return f"{format_address(start)}-{format_address(stop - 1)}"


class _Halves(dict[int, str]):
    """Sixteen bits as two octets."""

    def __missing__(self, bits: int) -> str:
        return self.setdefault(bits, f"{bits >> 8}.{bits & 255}")


_HALVES = _Halves()


def _blocks(start: int, stop: int) -> Iterator[str]:
    base, bits = (0, 32) if start < V6_START else (V6_START, 128)
    while start < stop:
        size = 1 << ((stop - start).bit_length() - 1)
        size = min(size, (start - base) & (base - start) or size)
        yield f"{format_address(start)}/{bits + 1 - size.bit_length()}"
        start += size


def cidrs(spans: Iterable[Span]) -> list[str]:
    """The fewest CIDR blocks that make up the spans."""
    blocks: list[str] = []
    for start, stop in spans:
        size = stop - start
        length = _V4_LENGTHS.get(size)
        if length and stop <= V4_STOP and not start % size:  # One block, as most of a list are.
            blocks.append(f"{_HALVES[start >> 16]}.{_HALVES[start & 0xFFFF]}/{length}")
        else:
            blocks += _blocks(start, stop)
    return blocks


def format_span(start: int, stop: int) -> str:
    """The shortest notation: an address, a CIDR or a range."""
    size = stop - start
    if size == 1:
        return format_address(start)
    if size.bit_count() == 1:
        length = width(start) + 1 - size.bit_length()
        if block(start, length)[0] == start:
            return f"{format_address(start)}/{length}"
    return format_range(start, stop)
