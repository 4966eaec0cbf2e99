import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Example, TenshotError
from core.drafting.answers import read_answer
from core.drafting.request import DraftKind, DraftRequest

KNOWN = [Example("where is it", "track_order"), Example("money back", "refund")]
ONE = DraftRequest(DraftKind.EXAMPLES, KNOWN, chosen=["refund"])
ALL = DraftRequest(DraftKind.EXAMPLES, KNOWN)
A, B = "Has it shipped, or not?", "I'd like my 20 euros back"


@pytest.mark.parametrize(
    "answer",
    [
        f"Sure! Here are some:\n\n1. {A}\n2) {B}\n\nThese vary in tone.",
        f'* "{A}"\r\n• “{B}” (polite)',
        f"**Questions:**\n- *{A}*\n\n### Demands\n- **{B}**\n---",
        f"Certainly! Here you go\n{A}\n{B}\nLet me know if you want more.",
        f"Try these\n```text\n{A}\n{B}\n```\nGood luck",
        f'```json\n[\n  "{A}",\n  "{B}"\n]\n```',
        f'```python\nmessages = [\n  "{A}",\n  "{B}",\n]\n```',
        f'{{"messages": ["{A}", "{B}"]}}',
        f"| # | Message | Tone |\n|---|---|---|\n| 1 | {A} | {'long ' * 9} |\n| 2 | {B} | x |",
        f"<think>\n1. plan it\n</think>\n1.{A}\n**2.** {B}",
        f"<thought>\n1. plan it\n</thought>1. {A}\n2. {B}",
        f"[THINK]\n- plan it\n[/THINK]\n- {A}\n- {B}\n[THINK]\n- plan more",
        f"- plan it\n</reasoning>\n- {A}\n- {B}",
    ],
)
def test_a_list_for_one_intent(answer):
    assert read_answer(answer, ONE) == [(A, "refund"), (B, "refund")]


@pytest.mark.parametrize(
    "answer",
    [
        f"Here:\n## track\\_order\n1. {A}\n## Refund (10 messages)\n**Polite**\n1. {B}\nEnjoy",
        f"1. **Track order**\n   - {A}\n2. **refund**\n   - {B}",
        f"Messages for `track_order`:\n- {A}\n\nIntent: refund\n- {B}",
        f"track_order\n{A}\nrefund\n{B}",
        f"| Intent | Example |\n|:--|--|\n| track_order | {A} |\n| `refund` | {B} |",
        f"| track_order | refund |\n|--|--|\n| {A} | {B} |",
        f"{A}\ttrack_order\n{B}\trefund",
        f'```csv\ntext,intent\n"{A}",track_order\n{B},refund\n```',
        f"- **track_order**: {A}\n- {B} (refund)",
        f'Here it is:\n{{"track_order": ["{A}"],\n "refund": ["{B}"]}}\nDone.',
        f'{{"text": "{A}", "intent": "track_order"}}\n{{"text": "{B}", "intent": "refund"}}',
        f'{{"intents": [{{"name": "track_order", "examples": ["{A}"]}}, '
        f'{{"name": "refund", "examples": ["{B}"]}}]}}',
        f"```yaml\nnlu:\n- intent: track_order\n  examples: |\n    - {A}\n"
        f"- intent: refund\n  examples: |\n    - {B}\n```",
    ],
)
def test_lists_for_several_intents(answer):
    assert read_answer(answer, ALL) == [(A, "track_order"), (B, "refund")]


@pytest.mark.parametrize(
    "message",
    ["refund", "Refund, please", "track order", "2.5 kg arrived broken", "Sure, refund it", "退款"],
)
def test_a_terse_message_is_not_taken_for_a_name(message):
    answer = f"## refund\n1. {message}\n2. {B}"
    assert read_answer(answer, ALL) == [(message, "refund"), (B, "refund")]


def test_an_unknown_intent_is_left_for_the_user_to_choose():
    rows = read_answer(f"## refund\n- {B}\n## shipping\n- {A}", ALL)
    assert rows == [(B, "refund"), (A, "")]
    table = f"| Text | Intent |\n|-|-|\n| {A} | shipping |"
    assert read_answer(table, ONE) == [(A, "")]


def test_near_misses_are_out_of_scope_under_any_heading():
    rows = read_answer(f"## refund\n- {A}", DraftRequest(DraftKind.NEAR_MISSES, KNOWN))
    assert rows == [(A, "out_of_scope")]


@pytest.mark.parametrize(
    "answer",
    [
        "Here are some intents:\n1. rent_bike: wants one, now\n2. **Report damage** – it broke\nHave fun!",
        "| Name | Description |\n|-|-|\n| `rent_bike` | wants one, now |\n| ReportDamage | it broke |",
        '[{"name": "rent_bike", "description": "wants one, now"}, {"report_damage": "it broke"}]',
        "### rent_bike\nDescription: wants one, now\n### report_damage\nDescription: it broke",
    ],
)
def test_intents(answer):
    rows = read_answer(answer, DraftRequest(DraftKind.INTENTS, about="bikes"))
    assert rows == [("wants one, now", "rent_bike"), ("it broke", "report_damage")]


def test_a_wordy_name_counts_if_it_is_described():
    answer = "1. **User wants a drink of their choice**: a latte"
    [row] = read_answer(answer, DraftRequest(DraftKind.INTENTS, about="a café"))
    assert row == ("a latte", "user_wants_a_drink_of_their_choice")


def test_a_refusal_holds_no_drafts_and_the_prompt_is_no_answer():
    assert read_answer("I'm sorry, but I can't help with that.", ONE) == []
    with pytest.raises(TenshotError, match="prompt itself"):
        read_answer(ONE.prompt(), ONE)


@pytest.mark.parametrize(
    "padding",
    [
        "\n" * 400_000,
        " \n" * 200_000,
        "|text" + "|" * 10_000 + "x\n" + f"|{A}|refund|\n" * 1000,
        '```\n{"' + "1" * 300_000 + '": [' + '"a",' * 10_000 + '"a"]}\n```',
    ],
    ids=["empty lines", "blank lines", "a wide header", "a long name"],
)
def test_an_answer_is_read_whatever_pads_it(padding):
    """At these sizes, work that grows with the square would take minutes."""
    assert set(read_answer(f"- {A}\n{padding}\n- {B}", ONE)) == {(A, "refund"), (B, "refund")}


pieces = st.sampled_from([*'|\n\t#*-"{}[]:,`( \x00\ud800', "1. ", "refund", "text", "a b", "```\n"])


@given(
    st.lists(pieces, max_size=30).map("".join), st.sampled_from([DraftKind.INTENTS, DraftKind.TEST])
)
def test_any_answer_gives_texts_that_can_be_stored(answer, kind):
    for text, intent in read_answer(answer, DraftRequest(kind, KNOWN, about="x")):
        assert (text + intent).isprintable()
        assert intent if kind == DraftKind.INTENTS else text
