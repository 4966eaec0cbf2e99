import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.sameness import normalise, wording
from core.text.segments import MAX_WORDS, Segment, list_items, shipped_segmenter

PIECES = [
    "hi",
    "don't",
    "cancel it",
    "and",
    ",",
    ".",
    "\n",
    " ",
    "42",
    "好",
    "👍",
    "x" * 40,
    "thanks",
]


def parts(text):
    return [text[segment.start : segment.end] for segment in shipped_segmenter().split([text])[0]]


@given(
    st.lists(st.text() | st.lists(st.sampled_from(PIECES), max_size=200).map(" ".join), max_size=4)
)
def test_segments_are_in_order_short_and_the_same_alone(texts):
    for text, found in zip(texts, shipped_segmenter().split(texts), strict=True):
        edges = [edge for segment in found for edge in (segment.start, segment.end)]
        assert edges == sorted(edges)
        assert all(
            0 < segment.words <= MAX_WORDS and 0 <= round(segment.request, 4) <= 1
            for segment in found
        )
        assert parts(text) == [text[segment.start : segment.end] for segment in found]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Guten Morgen! Wo bleibt mein Paket? Danke.",
            ["Guten Morgen", "Wo bleibt mein Paket", "Danke"],
        ),
        ("Я не успеваю, вызови такси", ["Я не успеваю", "вызови такси"]),
        ("Я не хочу, чтобы ты звонил", ["Я не хочу, чтобы ты звонил"]),
        ("Я опаздываю, вызови такси", ["Я опаздываю, вызови такси"]),
        ("你好。我的包裹在哪里？", ["你好", "我的包裹在哪里"]),
        ("नमस्ते। मेरा पार्सल कहाँ है", ["नमस्ते", "मेरा पार्सल कहाँ है"]),
    ],
)
def test_other_languages_are_split_by_sentence(text, sentences):
    assert parts(text) == sentences


@pytest.mark.parametrize(
    "marked",
    [
        "a burger| and |two colas|, and |3 pies",
        "salt and pepper",
        "in two and a half hours",
        "between 5 and 6 tonight",
    ],
)
def test_a_list_is_cut_before_each_counted_item(marked):
    text = marked.replace("|", "")
    items = list_items(text, Segment(0, len(text), len(text.split()), 1.0))
    assert [text[item.start : item.end] for item in items] == marked.split("|")[::2]


def test_turkish_capitals_are_lowered_right():
    assert normalise("İPTAL et") == "iptal et"
    assert wording("IŞIK İptal") == wording("ışık iptal")


def test_emoji_are_read_as_words_but_stay_different_texts():
    assert (normalise("👎🏽👎"), normalise("a 🍕 please 😊")) == ("no", "a slice of pizza please")
    assert wording("👍") != wording("👌")
