import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from core import TenshotError
from core.examples.entities import EntityPattern
from core.model.patterns import check_pattern, find_patterns


def found(pattern, text):
    check_pattern(pattern)
    return [text[span.start : span.end] for span in find_patterns(text, [("code", pattern)])]


@pytest.mark.parametrize(
    ("pattern", "text", "values"),
    [
        (r"^\d{5}$|^\d{9}$", "12345, 123456789 or 1234567", ["12345", "123456789"]),
        (r"(?i)^ab\d+$", "it is AB12, yes", ["AB12"]),
        (r"\A[^\s$]+\$\Z", "for 5$ each", ["5$"]),
        (r"\w+-\d+", "Herr Müller-12 ist da", ["Müller-12"]),
        (r"[a-z]+-\d+", "Herr Müller-12 ist da", []),
        (r"[\w.]{1,64}@\w{2,63}\.fr", "à zoé.b@été.fr", ["zoé.b@été.fr"]),
        (r"\u00e9t[\u00e8-\u00e9]", "l'été", ["été"]),
        (r"\p{L}{2,20}\d", "ça Ærø1", ["Ærø1"]),
        (r"\bé\d\b", "le é1", ["é1"]),
        (r"\w{5}", "订单12345号", ["12345"]),
    ],
)
def test_a_platforms_pattern_finds_its_whole_values_in_a_sentence(pattern, text, values):
    assert found(pattern, text) == values


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"(?<=x)\d", "look-arounds"),
        (r"(a)\1", "back-references"),
        (r"a{2000}", "1,000 repeats"),
        (r"\p{L}{900}\p{L}{900}", "fewer repeats"),
        ("[a", "missing ]"),
    ],
)
def test_a_refusal_names_its_cause(pattern, cause):
    with pytest.raises(TenshotError, match=cause):
        check_pattern(pattern)


@given(
    st.lists(st.sampled_from([r"\w", r"\d", "[é-ü]", r"[\w-]", r"\u00fc", "b+"]), min_size=1),
    st.text("ü1b-", min_size=1),
)
def test_an_anchored_pattern_takes_the_value_that_pythons_does(pieces, value):
    pattern = f"^{''.join(pieces)}$"
    assert (found(pattern, f"( {value} )") == [value]) == bool(regex.match(pattern, value))


def test_a_pattern_finds_whole_words_in_any_case():
    text = "🙂 ab-12345, not AB-123456"
    [span] = find_patterns(text, [EntityPattern("order", r"^[A-Z]{2}-\d{5}$")])
    assert (span.entity, text[span.start : span.end]) == ("order", "ab-12345")


def test_a_pattern_that_would_backtrack_for_ever_answers():
    assert not find_patterns("a" * 10_000 + "!", [EntityPattern("x", "(a+)+b")])


@pytest.mark.parametrize("pattern", ["(", r"\d*", r"(?<=x)\d", "(a{1000}){1000}", "a" * 2000])
def test_a_pattern_that_cannot_be_used_is_refused(pattern):
    with pytest.raises(TenshotError, match="The pattern"):
        check_pattern(pattern)
