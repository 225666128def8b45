import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CPUS

numbers = st.frozensets(st.integers(0, 40) | st.integers(0, MAX_CPUS - 1), max_size=40)


@given(numbers)
def test_a_list_reads_back_as_the_same_cpus(cpus):
    assert list(CpuSet.parse(str(CpuSet.of(cpus)))) == sorted(cpus)


@given(numbers)
def test_a_list_is_canonical(cpus):
    ranges = [[int(end) for end in item.split("-")] for item in str(CpuSet.of(cpus)).split(",") if item]

    assert all(len(ends) == 1 or ends[0] < ends[1] for ends in ranges)
    assert all(before[-1] + 1 < after[0] for before, after in zip(ranges, ranges[1:], strict=False))  # noqa: RUF007


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 20)), max_size=10))
def test_ranges_may_overlap_and_come_in_any_order(ranges):
    text = ",".join(f"{low}-{low + length}" for low, length in ranges)

    assert set(CpuSet.parse(text)) == {cpu for low, length in ranges for cpu in range(low, low + length + 1)}


@given(numbers, numbers)
def test_it_behaves_as_a_set(a, b):
    x, y = CpuSet.of(a), CpuSet.of(b)

    assert [set(x & y), set(x | y), set(x - y), set(x ^ y)] == [a & b, a | b, a - b, a ^ b]
    assert (x <= y, x == y, len(x), bool(x)) == (a <= b, a == b, len(a), bool(a))
    assert (x.first, x.last) == (min(a, default=-1), max(a, default=-1))
    assert x.meets(y) == bool(a & b)


@given(st.lists(numbers, max_size=5))
def test_repeated_cpus_are_those_in_two_sets(sets):
    twice = {cpu for cpus in sets for cpu in cpus if sum(cpu in other for other in sets) > 1}

    assert set(CpuSet.repeated(map(CpuSet.of, sets))) == twice


@given(numbers)
def test_a_mask_names_the_same_cpus(cpus):
    bits = sum(1 << cpu for cpu in cpus)
    words = [f"{bits >> shift & 0xFFFFFFFF:08x}" for shift in range(0, max(cpus, default=0) + 1, 32)]

    assert set(CpuSet.parse_mask(",".join(reversed(words)) + "\n")) == cpus


@given(st.text("0123456789-, \n٣x", max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        cpus = CpuSet.parse(text)
    except ValueError:
        return
    assert CpuSet.parse(str(cpus)) == cpus
    assert text.isascii()


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("", ""),
        ("\n", ""),
        ("0,1", "0-1"),
        ("1-1", "1"),
        ("0 8  2 - 3", "0,2-3,8"),
        ("4, 0 ,1\r\n", "0-1,4"),
        ("0-3\n\0", "0-3"),
        ("8191", "8191"),
    ],
)
def test_spellings(text, canonical):
    assert str(CpuSet.parse(text)) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0-99999999999", "limit"),
        ("8192", "limit"),
        pytest.param("9" * 5000, "limit", id="very-many-digits"),
        pytest.param("0," * 100_000 + "0", "longer", id="very-many-items"),
        ("3-1", "backwards"),
        ("0-", "not a CPU list"),
        ("1,,2", "not a CPU list"),
        ("-1", "not a CPU list"),
        ("1_0", "not a CPU list"),
    ],
)
def test_bad_lists_name_their_fault(text, cause):
    with pytest.raises(ValueError, match=cause):
        CpuSet.parse(text)
