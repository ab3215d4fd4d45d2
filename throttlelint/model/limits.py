"""How much input is accepted. Each figure is far above real use."""

from .errors import NOWHERE, InputError, Origin

FILE_BYTES = 64 * 2**20
YAML_BYTES = 16 * 2**20
UNPACKED_BYTES = 256 * 2**20
SHEET_CELLS = 10_000_000
FOLDER_FILES = 50_000
NESTING = 50
VALUES = 2_000_000
ROWS = 1_000_000
LINES = 1_100_000
RULES = 50_000
ENTRIES = 200_000
CANDIDATES = 100
JOB_STREAMS = 10_000
STREAMS = 500_000
WEEKLY_RUNS = 200_000
WEEKLY_STREAMS = 1_000_000
FLOWS = 1_000_000
PREFIXES = 2_000_000


def too_many(limit: int, what: str, origin: Origin = NOWHERE) -> InputError:
    return InputError(
        f"too many {what}: the limit is {limit:,}",
        "Split the input, or leave out what is not needed.",
        origin,
    )


def refuse_above(limit: int, count: int, what: str, origin: Origin = NOWHERE) -> None:
    if count > limit:
        raise too_many(limit, what, origin)
