import operator

import netaddr
import pytest
from hypothesis import given
from hypothesis import strategies as st

from throttlelint import AddressSet, InputError
from throttlelint.engine import index
from throttlelint.model.addresses import ALL_V4, PUBLIC
from throttlelint.model.intervals import Intervals
from throttlelint.model.notation import cidrs, format_range, parse_span


@st.composite
def range_texts(draw):
    version = draw(st.sampled_from([4, 6]))
    top = 2**32 - 1 if version == 4 else 2**128 - 1
    low = 0 if version == 4 else 2**64
    numbers = st.integers(low, low + 40) | st.integers(top - 40, top) | st.integers(low, top)
    first, last = sorted((draw(numbers), draw(numbers)))
    return f"{netaddr.IPAddress(first, version)}-{netaddr.IPAddress(last, version)}"


sets = st.lists(range_texts(), max_size=4)


def oracle(texts):
    return netaddr.IPSet(
        block for one in texts for block in netaddr.iprange_to_cidrs(*one.split("-"))
    )


@given(sets, sets, st.sampled_from([operator.and_, operator.or_, operator.sub]))
def test_sets_agree_with_netaddr(one, other, operation):
    ours = operation(AddressSet.parse(*one), AddressSet.parse(*other))
    theirs = operation(oracle(one), oracle(other))
    assert ours.size == theirs.size
    assert [format_range(*span) for span in ours.spans()] == list(map(str, theirs.iter_ipranges()))
    assert list(cidrs(ours.spans())) == list(map(str, theirs.iter_cidrs()))
    assert (AddressSet.parse(*one) <= AddressSet.parse(*other)) == (oracle(one) <= oracle(other))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10.1.2.3/16", "10.1.0.0-10.1.255.255"),
        ("10.1.2.3/255.255.255.0", "10.1.2.0-10.1.2.255"),
        ("10.1.*.*", "10.1.0.0-10.1.255.255"),
        ("10.0.0.1 - 10.0.0.9", "10.0.0.1-10.0.0.9"),
        ("::ffff:10.1.1.1", "10.1.1.1-10.1.1.1"),
        ("FE80::1%8", "fe80::1-fe80::1"),
        ("0.0.0.0/0", "0.0.0.0-255.255.255.255"),
    ],
)
def test_notations(text, expected):
    assert format_range(*parse_span(text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("010.1.1.1", "ambiguous"),
        ("10.1", "ambiguous"),
        ("10.0.0.9-10.0.0.1", "reversed"),
        ("10.0.0.1-", "half empty"),
        ("10.0.0.1-fd00::1", "mixes"),
        ("10.0.0.0/33", "prefix length"),
        ("10.0.0.0/255.0.255.0", "mask"),
        ("10.0.0.256", "not an IP address"),
    ],
)
def test_doubtful_notations_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_span(text)


def test_internet_is_all_that_is_not_private():
    assert AddressSet.parse("100.64.0.0/10", "127.0.0.1", "172.32.0.0", "2001:db8::1") <= PUBLIC
    assert not AddressSet.parse("172.31.255.255", "fdff::1") & PUBLIC


def test_a_large_set_is_named_by_what_it_lacks():
    assert str(ALL_V4 & PUBLIC) == "public IPv4"
    assert str(ALL_V4 - AddressSet.parse("10.1.0.7")) == "all IPv4 but 10.1.0.7"


spans = st.lists(st.tuples(st.integers(0, 200), st.integers(1, 60)), min_size=1, max_size=3).map(
    lambda pairs: Intervals.of((start, start + size) for start, size in pairs)
)


@given(st.lists(spans, max_size=40), spans, st.sampled_from([8, 2**20]))
def test_the_index_is_right_however_little_memory_it_may_keep(members, probe, budget):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index, "_TABLE_BYTES", budget)
        holding, meeting = index.Index([one.bounds for one in members]).relate(probe)
    assert index.bits(holding) == [n for n, one in enumerate(members) if probe <= one]
    assert index.bits(meeting) == [n for n, one in enumerate(members) if probe & one]
