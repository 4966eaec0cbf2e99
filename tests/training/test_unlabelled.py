import pytest

from core import TenshotError, evaluate, load, read_examples, train, train_student
from core.examples.log import tally
from core.examples.samples import SAMPLES
from core.progress import silent
from core.training.self_training import learn_from_log
from tests.off_topic import OFF_TOPIC_ROWS

TEST = read_examples(SAMPLES["coffee_shop"].test_file)


def test_a_model_that_learns_from_a_log_still_refuses(coffee, coffee_log, tmp_path):
    teacher = train(coffee[::2], steps=3)
    learn_from_log(teacher, tally(coffee_log), silent).save(tmp_path)
    model = load(tmp_path)
    assert 50 < model.self_labelled < len(coffee_log)
    assert model.examples == teacher.examples
    before, after = (evaluate(one, [*TEST, *OFF_TOPIC_ROWS]) for one in (teacher, model))
    assert after.accuracy >= before.accuracy - 0.015  # two of the messages
    assert after.out_of_scope_refused >= before.out_of_scope_refused - 0.05


def test_an_off_topic_or_tiny_log_changes_nothing(classifier, coffee_log):
    elsewhere = SAMPLES["smart_home"].log_file.read_text(encoding="utf-8").splitlines()
    for texts in (elsewhere, coffee_log[:20]):
        assert learn_from_log(classifier, tally(texts), silent) is classifier


def test_the_student_saves_loads_predicts_and_refuses(
    classifier, coffee_log, tmp_path, monkeypatch
):
    monkeypatch.setattr("core.training.student.SCRAMBLED", 600)
    student = train_student(classifier, coffee_log)
    student.save(tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 4e6
    loaded, texts = load(tmp_path), [row.text for row in TEST]
    assert loaded.predict(texts) == student.predict(texts)
    assert evaluate(loaded, TEST).accuracy > 0.85
    assert evaluate(loaded, [*TEST[:1], *OFF_TOPIC_ROWS]).out_of_scope_refused > 0.7
    assert [one.intent for one in loaded.predict(["", "ξψζ ωχφ"])] == [None, None]
    with pytest.raises(TenshotError, match="another kind"):
        classifier.save(tmp_path)


def test_the_student_needs_messages(classifier):
    with pytest.raises(TenshotError, match="at least 100"):
        train_student(classifier, ["a latte"])
