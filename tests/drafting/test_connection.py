import os
import traceback

import pytest

from core import Example, TenshotError, draft
from core.drafting.collecting import from_connection
from core.drafting.connection import connect
from core.drafting.request import DraftKind, DraftRequest
from core.progress import silent
from tests.drafting.stand_in import HANG, chat, server_fixture  # noqa: F401

KEY = "sk-very-secret"
KNOWN = [Example("where is it", "track"), Example("money back", "refund")]
REQUEST = DraftRequest(DraftKind.EXAMPLES, KNOWN, count=2)
THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "1. plan it"}]}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (HANG, "no answer in 0.2 seconds"),
        ((401, {"error": {"message": f"Bad key {KEY}"}}), "refused the key"),
        ((429, {}), "quota"),
        ((404, {"error": {"message": f"no such model for {KEY}"}}), "no such model"),
        ((500, b"<html>"), "try again later"),
        ((307, {}), "another address"),
        ((200, b"<html>"), "did not answer as a chat model"),
        ((200, {"choices": []}), "did not answer as a chat model"),
        (chat(["a"]), "did not answer as a chat model"),
        ((400, [{"error": {"message": f"{KEY} is not valid"}}]), "400, saying “… is not valid”"),
        ((404, {"error": "no such\nmodel"}), "404, saying “no such model”"),
        ((422, {"detail": [{"msg": "too long"}]}), "saying “too long”"),
        ((503, b"still loading"), "saying “still loading”; try again later"),
        ((400, {"error": [7]}), "error 400; check"),
        ((200, {"error": f"no route for {KEY}"}), "no answer, saying “no route for …”"),
        ((200, []), "did not answer as a chat model"),
        (chat(None, "length"), "spent its 2,048 tokens .* thinks"),
        (chat("<think>\n1. plan\n2. plan more", "length"), "spent its 2,048 tokens"),
        (chat("[THINK]\nplan\n[/THINK]\n1. ha", "length"), "spent its 2,048 tokens"),
        (chat([THOUGHT], "length"), "spent its 2,048 tokens"),
        (chat(None), "held no drafts"),
        (chat("?!... 123"), "held no drafts"),
    ],
)
def test_a_failure_is_one_sentence_without_the_key(server, reply, words):
    server.replies = [reply]
    connection = connect(server.url, "m", KEY, 0.2 if reply is HANG else 60)
    with pytest.raises(TenshotError, match=words) as caught:
        from_connection(REQUEST.parts()[0], connection, silent)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + repr(connection)
    assert len(server.received) <= 1  # no retry, and no redirect


def test_only_the_shown_prompts_are_sent_and_a_late_failure_keeps_the_drafts(server):
    server.replies = [chat("1. a\n2. b\n3. one too many"), (429, {})]
    collected = from_connection(REQUEST, connect(server.url, "m"), silent)
    assert collected.rows == [("a", "track"), ("b", "track")]
    assert "stopped at “refund”" in collected.problems[0]
    assert [sent for _, sent in server.received] == [part.prompt() for part in REQUEST.parts()]


def test_a_line_that_was_cut_off_is_dropped(server):
    server.replies = [chat("1. whole\n2. ha", "length")]
    assert connect(server.url, "m").ask("x") == "1. whole"


def test_content_in_parts_gives_its_text_without_its_thinking(server):
    parts = [{"type": "text", "text": text} for text in ("1. a\n2. ", "b")]
    server.replies = [chat([THOUGHT, *parts])]
    assert connect(server.url, "m").ask("x") == "1. a\n2. b"


def test_a_parts_prompt_is_that_of_a_request_for_its_intent_alone():
    alone = [DraftRequest(DraftKind.EXAMPLES, KNOWN, chosen=[name], count=2) for _, name in KNOWN]
    assert [part.prompt() for part in REQUEST.parts()] == [request.prompt() for request in alone]


def test_the_environment_gives_nothing_to_a_server_that_it_does_not_name(server, monkeypatch):
    server.replies = [chat("a")]
    for name in ("TENSHOT_LLM_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}\nauthorization: {KEY}")
    connect(server.url, "m").ask("x")
    monkeypatch.setenv("TENSHOT_LLM_URL", server.url)
    connect(f"{server.url}/chat/completions/", "m").ask("x")
    (unnamed, _), (named, _) = server.received
    assert KEY not in str(unnamed)
    assert "Authorization" not in unnamed
    assert named.get_all("Authorization") == [f"Bearer {KEY}"]


def test_a_key_is_for_one_scheme_host_and_port(monkeypatch):
    monkeypatch.setenv("TENSHOT_LLM_URL", "https://llm.example/v1")
    monkeypatch.setenv("TENSHOT_LLM_KEY", KEY)
    assert connect("https://LLM.example:443/v2", "m").key == KEY
    for url in ("http://llm.example/v1", "https://llm.example:1/v1", "https://llm.example.test"):
        assert not connect(url, "m").key
    assert "outside this computer and not encrypted" in connect("http://a.example", "m").destination


@pytest.mark.parametrize(
    "url", ["", "localhost:1", "file:///a", f"http://a:{KEY}@b.example", "http://[", "http://a:x"]
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(TenshotError, match="must start with") as caught:
        connect(url, "m")
    assert KEY not in str(caught.value)


@pytest.mark.skipif("TENSHOT_TEST_LLM_URL" not in os.environ, reason="no real server is named")
def test_a_real_server_drafts_examples(coffee):
    url, model = os.environ["TENSHOT_TEST_LLM_URL"], os.environ.get("TENSHOT_TEST_LLM_MODEL", "any")
    drafts, _ = draft(coffee, url=url, model=model, intents=["order_drink"], count=3)
    assert 1 <= len(drafts) <= 3
    assert all(draft.text and draft.intent == "order_drink" for draft in drafts)
