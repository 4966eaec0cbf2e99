import re

import pytest

from core.assets import ASSETS
from core.augment.questions import to_indirect
from core.augment.synonyms import _synonym_table
from core.augment.verbs import VERBS, past

# Real forms that the pretraining texts happen to lack.
UNATTESTED = set(
    """alerted brewed brightened decreased defined dialed dimmed downgraded flipped forwarded launched
    multiplied renamed reordered replayed rerouted resent reverted shuffled snoozed synced tweeted
    unfroze uninstalled vacuumed""".split()
)


def test_every_past_form_is_one_that_is_written():
    texts = (path.read_text("utf-8").lower() for path in (ASSETS / "pretraining").glob("*.txt"))
    written = set(re.findall("[a-z]+", " ".join(texts)))
    assert {past(verb) for verb in VERBS} - written <= UNATTESTED


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("why did you modify my order", "why you modified my order"),
        ("when did you unfreeze it", "when you unfroze it"),
        ("did you scan it", "if you scanned it"),
        ("did you scrap it", "if you scrapped it"),
        ("when does it reply", "when it replies"),
        ("does it undo that", "if it undoes that"),
    ],
)
def test_an_indirect_question_has_the_verbs_real_form(question, expected):
    assert to_indirect(question) == expected


def test_every_synonym_is_written_in_the_table():
    text = (ASSETS / "everyday_synonyms.txt").read_text("utf-8")
    listed = set(re.split(r": |, | > |\n", text))
    assert {synonym for entries in _synonym_table().values() for _, synonym in entries} <= listed
