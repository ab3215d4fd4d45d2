"""Where a value came from, and the one error that bad input raises."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Origin(NamedTuple):
    """A place in an input file."""

    file: str = ""
    line: int = 0
    sheet: str = ""
    quote: str = ""
    """The entry as written, less any column that we do not know."""
    fields: Mapping[str, Origin] | None = None
    """The places of those fields that stand on another line or in another file."""

    def of(self, key: str) -> Origin:
        """The place of one field."""
        return self.fields.get(key, self) if self.fields else self

    def __str__(self) -> str:
        sheet = f"[{self.sheet}]" if self.sheet else ""
        return f"{self.file}{sheet}:{self.line}" if self.line else f"{self.file}{sheet}"


NOWHERE = Origin()


class InputError(ValueError):
    """Input that cannot be used: the cause, what to do about it, and where it stands."""

    def __init__(self, cause: str, remedy: str = "", origin: Origin = NOWHERE) -> None:
        super().__init__(cause, remedy, origin)
        self.cause = cause
        self.remedy = remedy
        self.origin = origin

    def at(self, origin: Origin, subject: str = "") -> InputError:
        """The same error with a place, unless it has one, and with what was being read."""
        cause = f"{subject}: {self.cause}" if subject else self.cause
        return InputError(cause, self.remedy, self.origin if self.origin.file else origin)

    def __str__(self) -> str:
        place = f"{self.origin}: " if self.origin.file else ""
        return f"{place}{self.cause}. {self.remedy}".rstrip()


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, with a space after it, or nothing."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1)
    return f'Did you mean "{by_folded[nearest[0]]}"? ' if nearest else ""
