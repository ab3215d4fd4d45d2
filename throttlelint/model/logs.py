"""What Veeam's logs say about a job's speed."""

from typing import Literal, NamedTuple

from .errors import Origin


class Clue(NamedTuple):
    """Log lines of one kind and value, with the first of them."""

    kind: Literal["bandwidth", "quota-request", "quota-wait", "bottleneck", "load"]
    value: str
    times: int
    origin: Origin
    moment: int | None
    """The first line's time of the week."""

    def __str__(self) -> str:
        repeats = f" ({self.times:,} times)" if self.times > 1 else ""
        return f"{self.origin}: {self.origin.quote}{repeats}"
