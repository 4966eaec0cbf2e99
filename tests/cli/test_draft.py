import json

import pytest

from core import read_examples
from core.cli.main import main
from core.drafting.connection import Connection
from core.examples.samples import SAMPLES
from core.formats.files import read_file
from tests.drafting.stand_in import chat, server_fixture  # noqa: F401

COFFEE = str(SAMPLES["coffee_shop"].examples_file)


def test_drafts_go_to_a_marked_file_without_the_repeats(
    server, coffee, small_encoder, tmp_path, capsys
):
    server.replies = [chat(f"1. =a large latte please\n2. {coffee[0].text}")]
    out, flags = tmp_path / "out.csv", ["--url", server.url, "--model", "m", "--json"]
    flags += ["--intent", "order_drink", "--encoder", small_encoder]
    assert main(["draft", COFFEE, "-o", str(out), *flags]) == 0
    printed = capsys.readouterr()
    assert [one["written"] for one in json.loads(printed.out)["drafts"]] == [True, False]
    assert server.url in printed.err
    assert server.received[0][1] in printed.err
    assert read_examples(out) == [("=a large latte please", "order_drink")]
    assert "model-written" in out.read_text()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_intents_need_no_file_and_no_connection(tmp_path, capsys, name):
    words = ["draft", "--kind", "intents", "--about", "A bike rental"]
    assert main([*words, "--prompt"]) == 0
    assert "A bike rental" in capsys.readouterr().out
    (tmp_path / "answer").write_text("- rent_bike: wants a bike\n- end_ride: is done")
    assert main([*words, "--answer", str(tmp_path / "answer"), "-o", str(tmp_path / name)]) == 0
    described = read_file(tmp_path / name).descriptions
    assert described == [("wants a bike", "rent_bike"), ("is done", "end_ride")]


def test_nothing_is_sent_unasked_or_with_nowhere_to_write(server, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Connection, "is_local", False)
    flags, out = ["--url", server.url, "--model", "m"], str(tmp_path / "out.csv")
    for words, problem in [
        (["-o", out], "No language model"),
        (["-o", out, *flags], "pass --yes"),
        (["-o", COFFEE, "--yes", *flags], "overwrite"),
        (["-o", str(tmp_path / "no" / "out.csv"), "--yes", *flags], "cannot be written"),
    ]:
        assert main(["draft", COFFEE, *words]) == 1
        assert problem in capsys.readouterr().err
    assert not server.received
