"""The address space that counts as the Internet, in three degrees of strictness."""

from typing import Literal

from ..model.addresses import ALL_V4, CGNAT, LOCAL_ONLY, PUBLIC, AddressSet

Preset = Literal["rfc1918", "local", "iana"]

# IANA's special-purpose address registries, as of August 2026: the blocks marked as not
# globally reachable, and within those the more specific rows that are not so marked.
_NOT_GLOBAL = AddressSet.parse(
    *("192.0.0.0/24", "192.0.2.0/24", "192.88.99.2", "198.18.0.0/15", "198.51.100.0/24"),
    *("203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "3fff::/20"),
) - AddressSet.parse(
    *("192.0.0.9", "192.0.0.10", "2001::/32", "2001:1::1-2001:1::3", "2001:3::/32"),
    *("2001:4:112::/48", "2001:10::/28", "2001:20::/28", "2001:30::/28"),
)
_MULTICAST = AddressSet.parse("224.0.0.0/4")

_LOCAL = (PUBLIC - CGNAT - LOCAL_ONLY - AddressSet.parse("0.0.0.0/8")) & (
    ALL_V4 | AddressSet.parse("2000::/3")
)
ROUTABLE = _LOCAL - _MULTICAST - _NOT_GLOBAL
PRESETS: dict[Preset, AddressSet] = {"rfc1918": PUBLIC, "local": _LOCAL, "iana": ROUTABLE}
