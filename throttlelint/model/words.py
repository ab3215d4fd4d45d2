"""Small pieces of English that messages share."""

import re
from collections.abc import Sequence


def quoted(text: object) -> str:
    """Users' text in quotes, cut short where it is too long to be a name or a value."""
    text = str(text)
    return f'"{text}"' if len(text) <= 200 else f'"{text[:60]}..."'


def argument(text: str, stand_in: str = "NAME") -> str:
    """Users' text for a command to copy, unless some shell would run a part of it."""
    if re.fullmatch(r"\w[\w.:/-]*", text):
        return text
    return f'"{text}"' if text.isprintable() and set(text).isdisjoint('"$`!%\\“”„') else stand_in


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 3, total: int | None = None) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    if rest > 0:
        shown.append(f"{rest:,} more")
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
