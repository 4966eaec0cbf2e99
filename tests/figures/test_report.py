from dataclasses import replace
from datetime import date
from html.parser import HTMLParser

import numpy as np

from core.discovery.findings import Findings, MissingIntent
from core.evaluation.measurement import TEST_SET, Measured, Measurement
from core.examples.example import OUT_OF_SCOPE, Example
from core.figures.report import report_html
from core.figures.report_contents import ReportContents
from core.maps.layout import TrainingMap
from core.model.prediction import Prediction

MARKUP = '<img src="x"><script>{a}</script>'


class Page(HTMLParser):
    def __init__(self, contents):
        super().__init__()
        self.names, self.words = set(), ""
        self.feed(report_html(contents, {}).decode())

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.words += data


def contents_of(intents):
    examples = [Example(f"{MARKUP} {n}", intent) for intent in intents for n in range(2)]
    positions = np.random.default_rng(0).random((len(examples), 2), dtype=np.float32)
    layout = TrainingMap(examples, [positions], [])
    return ReportContents(MARKUP, MARKUP, date(2026, 1, 2), examples, examples, {}, layout)


def test_the_report_says_what_was_measured_and_keeps_text_as_text():
    rows = [(MARKUP, 1), (MARKUP, 1), ("tea", 1), (OUT_OF_SCOPE, 0)]
    sample = [
        Measured(i, Prediction(f"{MARKUP}{n}", ["tea"], [1], t)) for n, (i, t) in enumerate(rows)
    ]
    contents = replace(
        contents_of([MARKUP, "tea", "cake"]),
        replies={"tea": MARKUP},
        measurement=Measurement(TEST_SET, sample, 3),
        findings=Findings(50, 50, {}, 0.2, [], [], [MissingIntent(MARKUP, 7, [MARKUP], [])]),
    )
    page = Page(contents)
    assert contents.confusions == [(MARKUP, "tea", [f"{MARKUP}0", f"{MARKUP}1"])]
    assert page.names.isdisjoint({"img", "script", "src", "href", "link"})
    for words in (
        "50.0%Handled right",
        "50of 100 answered wrongly",
        "Model-written: 3 of these 4",
        "refuses 20% of the 50",
    ):
        assert words in page.words
    assert {gap.title: gap.items for gap in contents.gaps()}["Messages to measure on"] == [
        ("cake", "")
    ]


def test_a_report_without_a_score_says_so():
    contents = contents_of(["tea", "cake"])
    assert "has not been measured" in Page(contents).words
    titles = [gap.title for gap in contents.gaps()]
    assert titles == [
        "Real traffic",
        "Replies",
        "A reply for handing over",
        "More examples",
        "Real messages",
    ]
