import csv

from benchmarks.fit_choice import NEGATIONS
from benchmarks.messages import written
from core.text.sameness import wording


def test_no_negation_that_is_fitted_on_is_also_scored():
    with NEGATIONS.open(encoding="utf-8", newline="") as file:
        fitted = [*csv.DictReader(file), *written("negations", "valid")]
    scored = {wording(row["text"]) for row in written("negations", "test")}
    assert scored
    assert [row["text"] for row in fitted if wording(row["text"]) in scored] == []
