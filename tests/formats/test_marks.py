import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.examples.entities import Span, join_pieces, to_markup
from core.formats.bundle import unzip
from core.formats.files import read_bytes, read_file, read_pasted
from core.formats.tables.delimited import write_csv
from core.formats.tables.workbook import write_workbook

TYPED = [("fly to [NYC](city:New York) now", "book"), ("see [this](https://a.b)", "link")]
ROWS = [("fly to NYC now", "book"), TYPED[1]]
SPANS = {"fly to NYC now": (Span("city", 7, 10, "New York"),)}
FILES = {
    "a.csv": write_csv(("text", "intent"), TYPED),
    "a.xlsx": write_workbook(("text", "intent"), TYPED),
    "a.json": json.dumps([{"text": text, "intent": intent} for text, intent in TYPED]).encode(),
}
WORDS = st.text("aé😀\"', ", min_size=1, max_size=6).map(lambda words: f"w{words}w")
PIECES = st.lists(st.tuples(WORDS, st.sampled_from(["", "day", "a_b"]), st.just("")), min_size=1)


@pytest.mark.parametrize("name", FILES)
def test_markup_in_a_cell_gives_spans_but_not_in_a_log(name):
    reading = read_bytes(FILES[name], name)
    assert (reading.examples, reading.spans, reading.original) == (ROWS, SPANS, None)
    log = read_bytes(FILES[name], name, labelled=False)
    assert (log.rows[0].text, log.spans) == (TYPED[0][0], {})


def test_pasted_lines_give_spans():
    assert read_pasted("\n".join(map(", ".join, TYPED))).spans == SPANS
    assert read_pasted("\n".join(map("\t".join, [("text", "intent"), *TYPED]))).spans == SPANS
    assert read_pasted(TYPED[0][0], "book").spans == SPANS


@settings(max_examples=20, deadline=None, derandomize=True)
@given(PIECES)
def test_offsets_and_markup_give_the_same_spans(pieces):
    text, spans = join_pieces(pieces)
    entities = [{"entity": name, "start": a + 2, "end": b + 2} for name, a, b, _ in spans]
    record = json.dumps({"text": f"  {text}", "intent": "a", "entities": entities})
    table = write_csv(("text", "intent"), [(to_markup(text, spans), "a")])
    for reading in read_bytes(f"{record}\n{record}".encode(), "a.jsonl"), read_bytes(table, "a"):
        assert (reading.examples[0].text, reading.spans.get(text, ())) == (text, spans)


def test_a_bad_offset_costs_only_its_span_and_is_reported():
    entities = [[0, 3, "mark"], {"entity": "x", "start": 4, "end": 99}, {"entity": "y"}, "z"]
    record = {"text": "[a](b) c", "intent": "a", "entities": entities}
    reading = read_bytes(json.dumps([record]).encode(), "a.json")
    assert reading.spans == {"[a](b) c": (Span("mark", 0, 3),)}
    assert "Record 1" in reading.warnings[0]


def test_a_platforms_file_is_kept_and_a_folder_is_zipped(tmp_path):
    data = b"nlu:\n- intent: greet\n  examples: |\n    - hi\n"
    assert read_bytes(data, "nlu.yml").original == ("Rasa YAML", "nlu.yml", data)
    (tmp_path / "nlu.yml").write_bytes(data)
    original = read_file(tmp_path).original
    assert (original.name, unzip(original.data)) == (f"{tmp_path.name}.zip", {"nlu.yml": data})
