import pytest

from core.evaluation.answer_cache import FILE, answers_and_vectors, stored_answers
from core.model.traffic import Label
from core.progress import silent

TEXTS = ["Hi! What time do you open? Also, I'd like a large latte.", "I don't want a latte", "é"]


def test_answers_come_back_whole_and_their_texts_are_not_stored(classifier, model_copy):
    read = [answers_and_vectors(classifier, model_copy, [text], silent)[0] for text in TEXTS]
    answers = [answer for answer, _ in read]
    assert answers[0].also and answers[1].parts.negated
    stored = stored_answers(model_copy, [*TEXTS, "another"]).values()
    assert [a.to_dict() for a in stored] == [a.to_dict() for a in answers]
    assert [(a.request, list(a.parts.negated)) for a in stored] == [
        (a.request, list(a.parts.negated)) for a in answers
    ]
    assert b"latte" not in (model_copy / FILE).read_bytes()


def test_stored_answers_equal_predicts_at_every_strictness(classifier, model_copy, coffee_log):
    texts = list(dict.fromkeys(coffee_log))[:150]
    answers_and_vectors(classifier.with_strictness(0.8), model_copy, texts, silent)
    stored = stored_answers(model_copy, texts).values()
    for level in (0, 0.2, 0.5, 0.9):
        cached = [answer.at(level) for answer in stored]
        fresh = classifier.with_strictness(level).predict(texts)
        for first, second in zip(cached, fresh, strict=True):
            assert first.to_dict() | {"ranking": 0} == second.to_dict() | {"ranking": 0}


def test_a_label_outdates_the_stored_answers(classifier, model_copy):
    taught = classifier.with_labels([Label("é", "order_drink")])
    for model, intent in [(classifier, None), (taught, "order_drink"), (classifier, None)]:
        assert answers_and_vectors(model, model_copy, ["é"], silent)[0][0].intent == intent


def test_a_cancelled_reading_goes_on_where_it_stopped(classifier, model_copy, monkeypatch):
    monkeypatch.setattr("core.progress.TEXTS_PER_BLOCK", 4)
    texts, events = [f"{n} lattes" for n in range(10)], []

    def cancel(event):
        if event.done == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        answers_and_vectors(classifier, model_copy, texts, cancel)
    resumed = answers_and_vectors(classifier, model_copy, texts[::-1], events.append)
    assert [event.total for event in events] == [2]
    assert [answer.trust for answer, _ in resumed] == pytest.approx(
        [answer.trust for answer in classifier.predict(texts[::-1])], abs=1e-3
    )


def test_a_damaged_file_or_a_deleted_run_only_loses_the_answers(classifier, model_copy):
    (model_copy / FILE).write_text("damaged" * 50)
    assert stored_answers(model_copy, TEXTS) == {}
    for folder in (model_copy, model_copy, model_copy / "deleted"):
        assert answers_and_vectors(classifier, folder, ["hi"], silent)[0][0].text == "hi"
    assert list(stored_answers(model_copy, ["hi"])) == ["hi"]
    assert not (model_copy / "deleted").exists()
