from core.workspace.answers import FILE, store_answers, stored_answers

TEXTS = ["Hi! What time do you open? Also, I'd like a large latte.", "I don't want a latte", "é"]


def test_answers_come_back_whole_and_their_texts_are_not_stored(classifier, tmp_path):
    answers = [one.briefly() for one in classifier.predict(TEXTS)]
    assert answers[0].also and answers[1].parts.negated
    store_answers(tmp_path, answers[:2])
    store_answers(tmp_path, answers[2:])
    stored = stored_answers(tmp_path, [*TEXTS, "another"])
    assert [one.to_dict() for one in stored.values()] == [one.to_dict() for one in answers]
    assert [(one.request, list(one.parts.negated)) for one in stored.values()] == [
        (one.request, list(one.parts.negated)) for one in answers
    ]
    assert "latte" not in (tmp_path / FILE).read_text()


def test_a_damaged_file_or_a_deleted_run_only_loses_the_answers(classifier, tmp_path):
    (tmp_path / FILE).write_text('{"version": 1, "ro')
    assert stored_answers(tmp_path, TEXTS) == {}
    store_answers(tmp_path / "deleted", classifier.predict("hi"))
    assert not (tmp_path / "deleted").exists()
