import pytest

from core import Example, TenshotError, draft
from core.drafting.collecting import Collected
from core.drafting.request import DraftKind, DraftRequest
from core.drafting.review import better_intents, review
from tests.drafting.stand_in import chat, server_fixture  # noqa: F401


def test_repeats_and_misfits_are_marked(coffee, encoder):
    rows = [
        Example("a large mocha to go", "order_drink"),
        Example("A large mocha, to go!", "order_drink"),
        Example(coffee[0].text.upper(), "out_of_scope"),
        Example("what time do you close on sundays", "order_drink"),
        Example("are you hiring", "out_of_scope"),
        Example("could you make me a small cappuccino", "out_of_scope"),
        Example("one [drink name] please", "order_drink"),
    ]
    better = better_intents(rows, coffee, [], encoder.encode)
    drafts = review(Collected(DraftKind.EXAMPLES, rows), coffee, better)
    assert [draft.note for draft in drafts] == [
        "",
        "A repeat",
        f"A repeat, of one in “{coffee[0].intent}”",
        "Reads more like “opening_hours”",
        "",
        "Reads more like “order_drink”",
        "Has a blank to fill in",
    ]
    assert (drafts[3].is_advised(DraftKind.EXAMPLES), drafts[3].is_advised(DraftKind.TEST)) == (
        False,
        True,
    )


def test_python_drafts_intents_and_marks_those_there_are(server, coffee):
    server.replies = [chat("1. Order Drink: wants one\n2. book_table: wants a seat")]
    drafts, problems = draft(coffee, "intents", url=server.url, model="m", about="A café")
    assert [(draft.intent, draft.note) for draft in drafts] == [
        ("order_drink", "A repeat"),
        ("book_table", ""),
    ]
    assert not problems


def test_drafts_outlive_an_encoder_that_fails(server, coffee):
    server.replies = [chat("1. a tea")]
    result = draft(coffee, url=server.url, model="m", intents="order_drink", device="cuda:9")
    assert [draft.text for draft in result.drafts] == ["a tea"]
    assert "could not be compared" in result.problems[0]


def test_a_prompt_holds_only_the_chosen_intents_examples(coffee):
    prompt = DraftRequest(DraftKind.EXAMPLES, coffee, chosen=["find_store"]).prompt()
    assert {intent for text, intent in coffee if text in prompt} == {"find_store"}
    assert all(intent in prompt for _, intent in coffee)


@pytest.mark.parametrize(
    "wrong",
    [{"kind": DraftKind.INTENTS}, {"kind": DraftKind.CONTRAST}, {"chosen": ["x"]}, {"count": 0}],
)
def test_a_request_that_makes_no_sense_is_refused(coffee, wrong):
    with pytest.raises(TenshotError):
        DraftRequest(**{"kind": DraftKind.EXAMPLES, "examples": coffee} | wrong)
