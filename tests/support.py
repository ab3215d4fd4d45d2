"""Running the product as a user does."""

import io
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

import throttlelint
from throttlelint import cli

ROOT = Path(__file__).parent.parent
RULES = ROOT / "rules"
MB = 10**6
MBIT = 125_000
HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
EXPORT_HEADER = (
    "Name,SourceIPStart,SourceIPEnd,TargetIPStart,TargetIPEnd,EncryptionEnabled,ThrottlingEnabled,"
    "ThrottlingUnit,ThrottlingValue,ThrottlingWindowEnabled,ThrottlingWindowOptions\n"
)


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code in (0, 1), self.err
        return json.loads(self.out)


def run(*arguments, stdin=b"", encoding="utf-8"):
    streams = [io.TextIOWrapper(io.BytesIO(data), encoding) for data in (stdin, b"", b"")]
    with patch.multiple(sys, stdin=streams[0], stdout=streams[1], stderr=streams[2]):
        code = cli.run([str(one) for one in arguments])
    for stream in streams:
        stream.flush()
    return Result(code, *(one.buffer.getvalue().decode(encoding) for one in streams[1:]))


def answer(*arguments):
    return run(*arguments, "--format", "json").json


def refusal(*arguments):
    result = run(*arguments)
    assert (result.code, result.out) == (2, "")
    return result.err


def site_of(*contents, **options):
    """The site that files with these contents make."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"input{number}") for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return throttlelint.load(*paths, **options)


def digits(throttled):
    """Veeam's 168 digits, from a test of the day (Monday is 0) and the hour."""
    return ",".join("01"[throttled((hour // 24 - 1) % 7, hour % 24)] for hour in range(168))


OFFICE_DIGITS = digits(lambda day, hour: day < 5 and 8 <= hour < 18)


def program(*names):
    """A program that some tests need. `.ci/run` sets REQUIRE_PROGRAMS, so that none is skipped."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        assert not os.environ.get("REQUIRE_PROGRAMS"), f"{names[0]} is missing"
        pytest.skip(f"{names[0]} is not installed")
    return found


def sample(pattern):
    """Published files that the project does not hold, in the folder THROTTLELINT_SAMPLES."""
    folder = os.environ.get("THROTTLELINT_SAMPLES")
    if not folder:
        pytest.skip("THROTTLELINT_SAMPLES is not set")
    found = sorted(Path(folder).glob(pattern))
    assert found
    return found
