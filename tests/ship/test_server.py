import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
import uvicorn

from core import train
from core.cli.main import main
from core.model.prediction import Entity
from core.ship import connection, rasa, server
from core.ship.batching import Batcher
from tests.conftest import until

TOKEN = "a-secret-of-some-length"
REQUEST = (
    b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b'Content-Length: 13\r\n\r\n{"text": "a"}'
)


@contextmanager
def serving(folder, *flags, **environment):
    command = [Path(sys.executable).with_name("tenshot"), "serve", folder, "--port=0", "--json"]
    with subprocess.Popen(
        [*command, *flags], stdout=subprocess.PIPE, env=os.environ | environment
    ) as process:
        try:
            port = int(json.loads(process.stdout.readline())["url"].rpartition(":")[2])

            def ask(path, body=None, **headers):
                with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as link:
                    data = json.dumps(body) if isinstance(body, dict | list) else body
                    headers = {"Content-Type": "application/json"} | headers
                    link.request("GET" if body is None else "POST", path, data, headers)
                    response = link.getresponse()
                    content = response.read().decode()
                    return response.status, json.loads(content) if content[0] == "{" else content

            yield ask
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def ask(exported):
    with serving(exported) as ask:
        yield ask


def test_many_clients_each_get_their_own_answer(ask, classifier, hard_texts, assert_alike):
    expected = classifier.predict(hard_texts)
    with ThreadPoolExecutor(16) as clients:
        batch = clients.submit(ask, "/predict/batch", {"texts": hard_texts * 3})
        singles = clients.map(lambda text: ask("/predict", {"text": text})[1], hard_texts)
        assert_alike(singles, expected)
        assert_alike(batch.result()[1]["answers"], expected * 3)
    assert ask("/predict/batch", {"texts": []}) == (200, {"answers": []})


def test_it_answers_in_rasas_shape(ask):
    _, parsed = ask("/model/parse", {"text": "when do you open", "message_id": "1"})
    assert parsed.keys() == {"text", "intent", "entities", "intent_ranking"}
    assert parsed["intent"] == parsed["intent_ranking"][0]
    assert (parsed["intent"]["name"], parsed["entities"]) == ("opening_hours", [])
    _, refused = ask("/model/parse", {"text": "explain quantum gravity"})
    assert refused["intent"] == {"name": "nlu_fallback", "confidence": 0.5}
    assert len(refused["intent_ranking"]) == 7


@pytest.mark.parametrize(
    ("text", "name", "confidence", "values"),
    [
        ("/restart", "restart", 1, []),
        ('/greet{"a": 1}', "greet", 1, [1]),
        (' /greet@0.5{"a": ["x", "y"]} ', "greet", 0.5, ["x", "y"]),
        ("/greet@7{broken}", "greet", 1, []),
        ('/greet@1.2.3{"a": "\\ud800"}', "greet", 0, []),
    ],
)
def test_a_rasa_payload_is_read_and_not_classified(ask, text, name, confidence, values):
    _, parsed = ask("/model/parse", {"text": text})
    assert (
        [parsed["intent"]] == parsed["intent_ranking"] == [{"name": name, "confidence": confidence}]
    )
    span = {"start": text.strip().find("{"), "end": len(text.strip())}
    assert parsed["entities"] == [{"entity": "a", "value": value, **span} for value in values]


def test_a_retrieval_intent_is_given_as_rasas_response_selector_gives_it(ask, classifier):
    [answer] = classifier.predict("when do you open")
    names = [{"opening_hours": "faq/hours"}.get(name, name) for name in answer.intents]
    parsed = rasa.from_prediction(replace(answer, intents=names)).model_dump()
    for given in (parsed, ask("/model/parse", {"text": "/faq/hours"})[1]):
        assert given["intent"]["name"] == "faq"
        assert given["response_selector"]["all_retrieval_intents"] == ["faq"]
        response = given["response_selector"]["faq"]["response"]
        assert response["intent_response_key"] == "faq/hours"
        assert response["utter_action"] == "utter_faq/hours"


@pytest.mark.parametrize("queued", [[["x" * 10_000] * 10], [["x" * 100] * 900], [["x" * 450]] * 40])
def test_a_small_request_goes_ahead_of_whatever_is_queued(queued):
    turns, answered = threading.Semaphore(0), []

    def predict(texts):
        if "hello" not in texts:
            turns.acquire()
        answered.extend(texts)
        return texts

    async def clients():
        batcher = Batcher(SimpleNamespace(predict=predict))
        others = asyncio.gather(*map(batcher.predict, queued))
        await asyncio.sleep(0.01)
        turns.release()
        try:
            assert await asyncio.wait_for(batcher.predict(["hello"]), 60) == ["hello"]
            assert sum(map(len, answered[: answered.index("hello")])) <= 10_000
        finally:
            turns.release(1000)
        assert await others == queued

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        thread.submit(asyncio.run, clients()).result()


def test_dates_count_from_the_requests_moment(small_encoder, tmp_path):
    rows = [("book a table", "book"), ("reserve a seat", "book"), ("hi", "greet"), ("yo", "greet")]
    train(rows, encoder=small_encoder, steps=3, built_in=["date"]).save(tmp_path)
    turn = {"text": "book tomorrow", "texts": ["book tomorrow"], "now": "2030-05-01T23:00-08:00"}
    with serving(tmp_path) as ask:
        answers = [ask(path, turn)[1] for path in ("/predict", "/model/parse")]
        answers += ask("/predict/batch", turn)[1]["answers"]
        status, error = ask("/predict", turn | {"now": "soon"})
    assert [answer["entities"][0]["value"] for answer in answers] == ["2030-05-02"] * 3
    assert status == 422 and "give a moment" in error["detail"]


def test_one_instant_in_two_zones_is_not_batched_as_one_moment():
    moments = [datetime.fromisoformat(m) for m in ("2030-05-01T23:00-08:00", "2030-05-02T07:00Z")]

    async def clients():
        batcher = Batcher(SimpleNamespace(predict=lambda texts, now: [now.day] * len(texts)))
        return await asyncio.gather(*(batcher.predict(["today"], now=now) for now in moments))

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, clients()).result() == [[1], [2]]


def test_rasas_shape_has_a_role_only_where_there_is_one(classifier):
    [answer] = classifier.predict("York, Leeds")
    found = [Entity("city", "York", 0, 4, "from"), Entity("city", "Leeds", 6, 11)]
    first, second = rasa.from_prediction(replace(answer, entities=found)).entities
    assert first["role"] == "from" and "role" not in second


def test_a_sentence_after_a_slash_is_classified(ask):
    _, parsed = ask("/model/parse", {"text": "/ when do you open"})
    assert parsed["intent"]["name"] == "opening_hours"


@pytest.fixture
def slow_server(classifier, monkeypatch):
    """A server in this process, whose model takes 0.6 s. Yields a way to send, and one to stop."""
    servers, ports = [], []
    answers = classifier.predict("a latte")
    model = SimpleNamespace(predict=lambda texts: time.sleep(0.6) or answers)
    real = uvicorn.Server
    monkeypatch.setattr(uvicorn, "Server", lambda c: servers.append(real(c)) or servers[0])
    monkeypatch.setattr(connection, "SHUTDOWN_SECONDS", 0.2)
    arguments = [server.make_app(model, "127.0.0.1", [], None), "127.0.0.1", 0, ports.append]
    thread = threading.Thread(target=server.run, args=arguments, daemon=True)
    thread.start()
    until(lambda: servers and servers[0].started)

    def stop(requests=0):
        until(lambda: len(servers[0].server_state.tasks) >= requests)
        servers[0].should_exit = True
        thread.join(10)
        return not thread.is_alive()

    with ExitStack() as clients:

        def send(data):
            client = clients.enter_context(socket.create_connection(("127.0.0.1", ports[0]), 10))
            client.sendall(data)
            return client

        yield send, stop
    stop()


def test_a_stalled_client_is_dropped_but_one_that_awaits_its_answer_is_not(
    slow_server, monkeypatch
):
    monkeypatch.setattr(connection, "CLIENT_SECONDS", 0.3)
    send, _ = slow_server
    *stalled, waiting = map(send, [b"", REQUEST[:20], REQUEST[:-3], REQUEST])
    assert [client.recv(12) for client in stalled] == [b""] * 3
    assert waiting.recv(12) == b"HTTP/1.1 200"


def test_it_stops_despite_a_stalled_client_and_finishes_its_answers(slow_server):
    send, stop = slow_server
    _, waiting = map(send, [REQUEST[:-3], REQUEST])
    assert stop(requests=2)
    assert waiting.recv(12) == b"HTTP/1.1 200"


def test_health_and_docs_need_no_other_site(ask):
    assert ask("/health") == (200, {"status": "ok"})
    assert "/model/parse" in ask("/openapi.json")[1]["paths"]
    status, page = ask("/docs")
    assert status == 200 and "://" not in page


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/predict", "{", 422, "not valid JSON"),
        ("/predict", b"\xff\xfe{", 400, "body"),
        ("/predict", "[" * 100_000, 400, "body"),
        ("/predict", ["a"], 422, "JSON object"),
        ("/predict", {}, 422, "“text”: Field required"),
        ("/predict", {"text": 5}, 422, "string"),
        ("/predict", {"text": "\ud800"}, 422, "string"),
        ("/model/parse", {"text": "a" * 10_001}, 422, "10000 characters"),
        ("/predict/batch", {"texts": ["a", None]}, 422, "“texts.1”"),
        ("/predict/batch", {"texts": ["a"] * 1001}, 422, "1000 items"),
        ("/predict", b" " * 1_000_001, 413, "1,000,000 bytes"),
        ("/predict", (b" " * 500_001, b" " * 500_001), 413, "1,000,000 bytes"),  # in chunks
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_request_is_told_why(ask, path, body, status, cause):
    got, answer = ask(path, body)
    assert (got, cause in answer["detail"]) == (status, True)


def test_only_its_own_host_names_are_answered(ask):
    assert ask("/health", Host="localhost:1")[0] == ask("/health", Host="[::1]:1")[0] == 200
    assert ask("/health", Host="elsewhere.test")[0] == 400


def test_a_token_guards_the_answers_of_a_trained_model(saved_model):
    with serving(saved_model, "--allow-host=bot.test", TENSHOT_TOKEN=TOKEN) as ask:
        message = {"text": "a latte"}
        assert ask("/health", Host="bot.test")[0] == 200
        assert ask("/predict", message)[0] == 401
        assert ask("/predict", message, Authorization="Bearer wröng")[0] == 401
        assert (
            ask("/predict", message, Authorization=f"Bearer {TOKEN}")[1]["intent"] == "order_drink"
        )
        assert ask(f"/model/parse?token={TOKEN}", message)[0] == 200
        assert ask("/model/parse", message | {"token": TOKEN, "message_id": None})[0] == 200
        for wrong in ("wrong", None, 5, "\ud800"):
            assert ask("/model/parse", message | {"token": wrong})[0] == 401
        assert {ask("/model/parse", body)[0] for body in ("{", "[]", "[" * 100_000)} == {401}


def test_another_address_needs_a_token(capsys, monkeypatch):
    monkeypatch.delenv("TENSHOT_TOKEN", raising=False)
    assert main(["serve", "no-model", "--host", "0.0.0.0"]) == 1
    assert "TENSHOT_TOKEN" in capsys.readouterr().err
