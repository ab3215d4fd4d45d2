"""Address sets, and the parts of the address space that have a meaning to Veeam."""

from __future__ import annotations

from bisect import bisect_left
from itertools import islice

from .intervals import Intervals
from .notation import (
    UNKNOWN_V4,
    UNKNOWN_V6,
    V4_STOP,
    V6_START,
    V6_STOP,
    format_span,
    parse_span,
)


class AddressSet(Intervals):
    """IPv4 and IPv6 addresses, with the operators `&`, `|`, `-`, `<=` and `in`.

    >>> print(AddressSet.parse("10.0.0.0/24") - AddressSet.parse("10.0.0.0/25"))
    10.0.0.128/25
    """

    __slots__ = ()

    @classmethod
    def parse(cls, *texts: str) -> AddressSet:
        return cls.of(map(parse_span, texts))

    @classmethod
    def single(cls, address: int) -> AddressSet:
        return cls((address, address + 1))

    def by_family(self) -> tuple[AddressSet, AddressSet]:
        """The IPv4 part and the IPv6 part."""
        if not self.bounds or self.bounds[-1] < V6_START:
            return self, NOTHING
        if self.bounds[0] >= V6_START:
            return NOTHING, self
        cut = bisect_left(self.bounds, V6_START)  # No span crosses the gap between the families.
        return AddressSet(self.bounds[:cut]), AddressSet(self.bounds[cut:])

    def with_internet(self) -> AddressSet:
        """This set and, in each family where it is wide, the unknown public address."""
        if not self.bounds or self.bounds[-1] - self.bounds[0] < _WIDE[0]:
            return self
        result = self
        for part, wide, unknown in zip(self.by_family(), _WIDE, UNKNOWN.by_family(), strict=True):
            if part.size >= wide and (part & PUBLIC).size >= wide:
                result |= unknown
        return result

    def terms(self, most: int | None = None) -> list[str]:
        """The set in the site file's notation, with a word where one fits."""
        words, rest = [], self
        if self.bounds and self.bounds[-1] > V6_START:
            for word, whole in (*WORDS.items(), ("internet", UNKNOWN)):
                if whole <= rest:
                    words.append(word)
                    rest -= whole
        return words + [format_span(*span) for span in islice(rest.spans(), most)]

    def _brief(self) -> str:
        terms = self.terms(5)
        rest = f" and {self.span_count - 4:,} more" if len(terms) > 4 else ""
        return ", ".join(terms[:4]) + rest

    def __str__(self) -> str:
        """A few of its terms or, where that is shorter, what it lacks of a well-known set."""
        texts = [self._brief() or "nothing"]
        for name, whole in _WHOLES.items() if self.size > _NEARLY_ALL else ():
            if self <= whole and (lacking := whole - self).size < self.size:
                texts.append(f"{name} but {lacking._brief()}" if lacking else name)
        if self.span_count == 1:
            return texts[-1] if self in _WHOLES.values() else texts[0]
        return min(texts, key=len)


NOTHING = AddressSet()
ALL_V4 = AddressSet((0, V4_STOP))
ALL_V6 = AddressSet((V6_START, V6_STOP))
ANY = ALL_V4 | ALL_V6
PRIVATE = AddressSet.parse("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
PUBLIC = ANY - PRIVATE
"""What Veeam calls the Internet: everything that is not private, CGNAT included."""
CGNAT = AddressSet.parse("100.64.0.0/10")
LOCAL_ONLY = AddressSet.parse("127.0.0.0/8", "169.254.0.0/16", "::1", "fe80::/10")
UNKNOWN = AddressSet.single(UNKNOWN_V4) | AddressSet.single(UNKNOWN_V6)
"""The end `internet`: a public address that we do not know, such as cloud storage."""
WORDS = {"any": ANY, "internet": PUBLIC, "private": PRIVATE}

_WHOLES = {"all IPv4": ALL_V4, "public IPv4": ALL_V4 & PUBLIC}
_WHOLES |= {"all IPv6": ALL_V6, "public IPv6": ALL_V6 & PUBLIC}
_NEARLY_ALL = 2**31
_WIDE = (1 << 24, 1 << 112)  # A /8 of IPv4 and a /16 of IPv6.
