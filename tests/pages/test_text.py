import pytest

from core.augment.variant import Variant
from pages.widgets.augment.variant_list import variant_line
from pages.widgets.common.text import excerpt


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ("one two three", "one two three"),
        ("one two three four", "one two three…"),
        ("one two seventeen", "one two…"),
        ("一二三四五六七八九十一二三四五", "一二三四五六七八九十一二三…"),
    ],
)
def test_a_quote_is_cut_between_words_where_it_has_any(content, shown):
    assert excerpt(content, 14) == f"“{shown}”"


def test_new_words_in_a_row_share_one_highlight():
    variant = Variant(text="I need <a> latte", intent="order", source="latte", operation="rephrase")
    assert "<mark>I need &lt;a&gt;</mark> latte" in variant_line(variant)
