"""What a check reports."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..engine.witness import Witness
from ..model.site import BrokenRule, Named
from ..model.words import listed

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
MOST_RELATED = 10


class Finding(NamedTuple):
    severity: Severity
    about: Named
    message: str
    remedy: str
    others: Sequence[Named] = ()
    witness: Witness | None = None
    check: str = ""
    """Filled in by the runner, from the module's name."""

    @classmethod
    def of_broken(cls, rule: BrokenRule) -> "Finding":
        cause, remedy, origin = rule.error.cause, rule.error.remedy, rule.error.origin
        about = Named(rule.name, origin=origin if origin.file != rule.origin.file else rule.origin)
        return cls("error", about, f"{cause[0].upper()}{cause[1:]}.", remedy)

    def reaches(self, level: str) -> bool:
        return level in SEVERITIES[SEVERITIES.index(self.severity) :]

    @property
    def subject(self) -> str:
        return self.about.name

    @property
    def related(self) -> list[str]:
        return [other.name for other in self.others]


def some(others: Sequence[Named], total: int | None = None) -> str:
    """A few quoted names, and a count of the rest."""
    return listed([f'"{other.name}"' for other in others[:3]], 3, total or len(others))
