import csv
import re

import pytest

from benchmarks.fit_choice import NEGATIONS
from benchmarks.messages import written
from core.text.sameness import wording


def test_no_negation_that_is_fitted_on_is_also_scored():
    with NEGATIONS.open(encoding="utf-8", newline="") as file:
        fitted = [*csv.DictReader(file), *written("negations", "valid")]
    scored = {wording(row["text"]) for row in written("negations", "test")}
    assert scored
    assert [row["text"] for row in fitted if wording(row["text"]) in scored] == []


@pytest.mark.parametrize("name", ["negations", "short", "wrappers"])
def test_no_line_that_is_pretrained_on_is_also_scored(name):
    files = NEGATIONS.parent.parent.rglob("*.txt")
    text = re.sub(r"[\[\]]", "", "\n".join(file.read_text(encoding="utf-8") for file in files))
    pretrained = set(map(wording, re.split(r"\n| \| ", text)))
    assert [
        row["text"] for row in written(name, "test") if wording(row["text"]) in pretrained
    ] == []
