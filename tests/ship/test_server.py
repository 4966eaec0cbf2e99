import http.client
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from core.cli.main import main

TOKEN = "a-secret-of-some-length"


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


def test_another_address_needs_a_token(capsys, monkeypatch):
    monkeypatch.delenv("TENSHOT_TOKEN", raising=False)
    assert main(["serve", "no-model", "--host", "0.0.0.0"]) == 1
    assert "TENSHOT_TOKEN" in capsys.readouterr().err
