import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.private_details import found_in, written_messages
from core.examples.log import without_details, without_texts
from core.text.private_details import find_details
from core.text.stand_ins import (
    details_warning,
    replace_details,
    replacements_in,
    scan_notes,
    scan_texts,
)

WRITTEN = written_messages("valid")


def test_details_are_found_and_order_numbers_amounts_and_dates_stay():
    assert {text: found_in(text) for text in WRITTEN} == WRITTEN


@pytest.mark.parametrize("details", [True, False])
def test_nothing_else_changes_and_a_stand_in_is_not_flagged(details):
    for text in (text for text, found in WRITTEN.items() if bool(found) == details):
        replaced = replace_details(text)
        assert (replaced != text, found_in(replaced)) == (details, [])
        for found in replacements_in(text):
            text = text.replace(found.original, found.stand_in)
        assert text == replaced


@pytest.mark.parametrize("number", ["020 7946 0321", "01134960999", "(415) 867-5309", "9822014455"])
@pytest.mark.parametrize("subject", ["order", "booking", "ticket", "item", "claim", "pedido"])
def test_what_a_message_is_about_does_not_hide_a_phone_number(subject, number):
    for form in "my {} {}", "{}: {}", "{}. {}", "{} is {}", "{} 55120 {}", "{} id {}, ring me":
        assert number in " ".join(found_in(form.format(subject, number)))


def test_the_shared_phone_numbers_get_stand_ins(shared):
    lines = (shared / "cases" / "private_details.txt").read_text("utf-8").splitlines()
    assert [len(found_in(line)) for line in lines] == [1] * len(lines)


def test_long_numbers_that_stay_are_listed_once_and_stand_ins_and_dates_are_not():
    texts = [
        "order 48213377",
        "#48213377",
        "on 2024-03-12 10:30",
        "pin 560001",
        "call 07700 900123",
    ]
    assert scan_texts(texts) == ([], ["48213377"])
    assert not list(scan_notes(scan_texts(texts[2:])))
    replaced, left = scan_notes(scan_texts(["jo@mail.com", *(f"#4821337{n}" for n in range(7))]))
    assert "1 e-mail address" in replaced
    assert "“48213374” and 2 more" in left


def test_a_detail_has_one_stand_in_which_many_others_share():
    forms = "call 98220 14455", "call +91-9822014455", "call ९८२२०१४४५५"
    assert len({"".join(filter(str.isdigit, replace_details(form)))[-10:] for form in forms}) == 1
    assert replace_details("Jo@Mail.com") == replace_details("jo@mail.com")
    stand_ins = {replace_details(f"call {9822000000 + n}") for n in range(3000)}
    assert 500 < len(stand_ins) <= 1000


@given(st.lists(st.sampled_from([*"0 1 98 4455 ٣ ² + ( ) - . / @ a com gb29 call".split(), " "])))
def test_any_text_can_be_searched(pieces):
    edges = [edge for _, *span in find_details("".join(pieces)) for edge in span]
    assert edges == sorted(edges)
    assert bool(replace_details("".join(pieces))) == bool(pieces)


def test_a_test_message_is_left_out_of_a_log_that_has_its_stand_in():
    log = without_details({"mail jo@mail.com": 1, "mail JO@mail.com": 2, "hi": 1})
    assert sorted(log.values()) == [1, 3]
    assert without_texts(log, ["mail jo@mail.com"]) == {"hi": 1}


def test_the_warning_counts_each_detail_once():
    texts = ["jo@mail.com", "to jo@mail.com or al@mail.com", "call 9822014455"]
    assert "2 e-mail addresses and 1 phone number" in details_warning(texts)
    assert details_warning(map(replace_details, texts)) is None
