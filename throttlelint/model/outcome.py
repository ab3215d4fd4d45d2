"""What became of one site among many."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from .errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """A site's result, or else why it could not be read."""

    name: str
    result: T | None
    error: InputError | None = None
