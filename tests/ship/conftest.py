import pytest

from core import export, read_examples
from core.examples.samples import SAMPLES


@pytest.fixture(scope="session")
def coffee_test():
    return read_examples(SAMPLES["coffee_shop"].test_file)


@pytest.fixture(scope="session")
def exported(classifier, coffee_test, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export(classifier, folder, test=coffee_test)
    return folder


@pytest.fixture(scope="session")
def hard_texts(coffee_test):
    odd = ["", "12345", "🙂", "<b>latte</b>", "好的", "a latte and " * 50]
    odd += [
        "Hi! When do you open? Also, where is your nearest shop? Thanks",
        "I don't want a latte",
    ]
    return [*(row.text for row in coffee_test[::6]), *odd]


@pytest.fixture(scope="session")
def assert_alike():
    """The promise of every interface. Takes answers as `to_dict` gives them."""

    def check(answers, expected):
        for got, wanted in zip(answers, expected, strict=True):
            assert (got["text"], "note" in got) == (wanted.text, wanted.truncated)
            shares = {one["intent"]: one["confidence"] for one in got["ranking"]}
            assert shares == pytest.approx(dict(wanted.ranking), abs=0.02)
            margin = wanted.confidence - wanted.ranking[1].confidence
            if min(margin, abs(wanted.trust - wanted.strictness)) > 0.02:
                assert got["intent"] == wanted.intent
                assert [one["text"] for one in got["also"]] == [one.text for one in wanted.also]

    return check
