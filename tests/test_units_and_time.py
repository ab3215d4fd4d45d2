import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DAY, HOUR, MB, OFFICE_DIGITS, WEEK

from throttlelint import InputError
from throttlelint.model import units
from throttlelint.model.schedule import format_starts, parse_deadline, parse_starts
from throttlelint.model.week import Window, parse_hour_grid, parse_moment, parse_window


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        *(
            (one, 12.5 * MB)
            for one in ("100 Mbps", "100Mbit/s", "100 mbps", "12.5 MB/s", "12,5 MB/s")
        ),
        ("10 MBps", 10 * MB),
        ("512 KiB/s", 512 * 1024),
        ("9.8 TB/h", 9.8e12 / 3600),
        ("100 MbitPerSpec", 12.5 * MB),
    ],
)
def test_rates(text, rate):
    assert units.parse_rate(text) == pytest.approx(rate)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("100", ("100 Mbit/s", "100 MB/s")),
        ("100 mb/s", ("100 Mbit/s", "100 MB/s")),
        ("100 MBPS", ("100 Mbit/s", "100 MB/s")),
        ("1,000 Mbps", ("1000", " 1.")),
    ],
)
def test_an_ambiguous_rate_is_refused_with_both_readings(text, readings):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        units.parse_rate(text)
    assert all(one in refusal.value.remedy for one in readings)


@given(st.floats(1, 1e15))
def test_exact_forms_read_back(value):
    assert units.parse_rate(units.exact_rate(value)) == value
    assert units.parse_size(units.exact_size(value)) == value


def test_a_window_past_midnight_runs_into_the_next_day():
    assert parse_window("sun 22:00-06:00").bounds == (0, 6 * HOUR, WEEK - 2 * HOUR, WEEK)


def test_exports_start_on_sunday():
    assert parse_hour_grid(OFFICE_DIGITS) == parse_window("mon-fri 08:00-18:00")
    assert parse_hour_grid(",".join("1" + "0" * 167)).first == parse_moment("sun 00:00")


@given(st.sets(st.integers(0, WEEK // 1800), max_size=10))
def test_windows_and_starts_read_back(halves):
    edges = sorted(1800 * half for half in halves)
    window = Window(tuple(edges[: len(edges) // 2 * 2]))
    assert parse_window(str(window)) == window
    starts = tuple(edge for edge in edges if edge < WEEK)
    assert parse_starts("; ".join(format_starts(starts))) == starts


def test_every_counts_from_each_midnight():
    assert parse_starts("every 10h")[:4] == (0, 10 * HOUR, 20 * HOUR, DAY)


def test_a_deadline_is_a_length_or_the_next_such_time():
    assert (
        parse_deadline("8h").after(22 * HOUR)
        == parse_deadline("06:00").after(22 * HOUR)
        == 30 * HOUR
    )
    assert parse_deadline("22:00").after(22 * HOUR) == 46 * HOUR
