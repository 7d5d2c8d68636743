import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrespark.report.markup import compact, percent, tag
from tests.report.pages import parse, text


@given(
    st.lists(st.sampled_from([*"<>&\"'/= é小", "</p>", "<!--", "&lt;", "<script>"])).map("".join)
)
def test_a_string_reads_back_as_itself_from_content_and_from_an_attribute(string):
    element = parse(tag("p", [string, None, (tag("b", string),)], title=string))
    assert text(element) == string * 2
    assert element.get("title") == string
    assert [child.tag for child in element] == ["b"]


def test_characters_that_hide_or_reverse_text_are_spelled_out():
    assert tag("p", "a\0b\u202ec\udc80\n") == "<p>a\\x00b\\u202ec\\udc80\n</p>"


@given(st.integers(0, 10**15))
def test_a_compact_number_is_within_half_a_percent(number):
    shown = compact(number)
    unit = {"k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}.get(shown[-1], 1)
    assert float(shown.rstrip("kMBT")) * unit == pytest.approx(number, rel=0.00501)


def test_a_share_reads_as_none_or_all_only_when_it_is():
    shown = [percent(part, 10**6) for part in (0, 1, 123_456, 999_999, 10**6)]
    assert shown == ["0%", "<0.1%", "12.3%", ">99.9%", "100%"]
    assert percent(0, 0) == "0%"
