"""Any input gives a result or our own error, and input past a limit is refused."""

import io
import zipfile
from contextlib import suppress

import pytest
import test_readers
from hypothesis import given
from hypothesis import strategies as st
from support import RULES, refusal, site_of

import throttlelint
from throttlelint import InputError
from throttlelint.checks.registry import CHECK_IDS
from throttlelint.model import limits, notation, schedule, units, week
from throttlelint.writers.site_document import site_document
from throttlelint.writers.site_file import as_yaml

PIECES = [
    *"0123456789.,:;-/*% \n\"'[]{}<>&#=\0é²٣", "10.0.0.1", "::", "ffff", "255", "24:00", "08:00", "mon", "fri",
    "every ", "h", "m", "Mbps", "MB/s", "GiB", "e9", "e-99", "pm", "always", "none", "internet", "9" * 30,
]  # fmt: skip
scraps = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
FILES = [
    *(path.read_text("utf-8") for path in sorted(RULES.glob("*.*")) if path.stat().st_size < 3000),
    *(test_readers.EXPORT, test_readers.JOBS, test_readers.clixml().decode("utf-16")),
    *(test_readers.format_list(), test_readers.rest_rules(), test_readers.powershell_json()),
    *test_readers.INVENTORIES.values(),
    *test_readers.HEALTH_CHECK.values(),
]


@pytest.mark.parametrize(
    ("parse", "write"),
    [
        (notation.parse_span, lambda span: notation.format_span(*span)),
        (notation.parse_interface, str),
        (units.parse_rate, units.exact_rate),
        (units.parse_size, units.exact_size),
        (units.parse_duration, units.exact_duration),
        (week.parse_window, str),
        (week.parse_moment, week.format_moment),
        (schedule.parse_starts, lambda starts: "; ".join(schedule.format_starts(starts))),
        (schedule.parse_deadline, str),
    ],
)
@given(text=scraps)
def test_a_parser_gives_a_value_that_reads_back_or_our_error(parse, write, text):
    try:
        value = parse(text)
    except InputError as error:
        assert error.cause and error.remedy
    else:
        assert parse(write(value)) == value


@pytest.mark.parametrize("part", range(4))
@given(data=st.data())
def test_a_damaged_file_gives_a_site_or_our_error(part, data):
    text = data.draw(st.sampled_from(FILES[part::4]))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(scraps) + text[at + data.draw(st.integers(0, 12)) :]
    try:
        site = site_of(text, logs=True)
    except InputError as error:
        assert error.cause
        return
    result = throttlelint.lint(site)
    assert len(result.ran) + len(result.skipped) == len(CHECK_IDS)
    for question in (throttlelint.predict, throttlelint.diagnose, throttlelint.match):
        with suppress(InputError):
            question(site)
    if site.rules and not site.broken_rules:
        assert site_of(as_yaml(site_document(site))) == site


def laughs():
    levels = (f"  - &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12))
    return "hosts:\n  - &l0 [x]\n" + "\n".join(levels)


def swollen_workbook():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(limits.UNPACKED_BYTES + 1))
    return data.getvalue()


ENTITIES = (
    '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><Objs><Obj><Props><S '
    'N="Name">&b;</S></Props></Obj></Objs>'
)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (laughs, "too many values"),
        (lambda: "hosts: " + "[" * 5000 + "]" * 5000, "nesting"),
        (lambda: '{"hosts": ' + "[" * 200_000 + "]" * 200_000 + "}", "nesting"),
        (lambda: b"name,ip\n" + b"\n" * limits.FILE_BYTES, "bytes in one file"),
        (swollen_workbook, "unpacked workbook"),
        (lambda: ENTITIES, "input"),
        (lambda: "jobs: [{name: a, streams: 999999}]", "streams in one job"),
        (
            lambda: (
                "jobs:\n"
                + "".join(
                    "  - "
                    f"{{name: j{n}, from: 10.0.0.1, to: internet, size: 1 GB, start: every 1m}}\n"
                    for n in range(30)
                )
            ),
            "runs a week",
        ),
    ],
)
def test_input_past_a_limit_is_refused(make, message, write):
    assert message in refusal("forecast", write("input", make()))
