import io
from zipfile import ZipFile

from core import load
from core.examples.example import OUT_OF_SCOPE
from core.model.folder import rezipped, zipped

REPLIES = {"opening_hours": "From nine.", OUT_OF_SCOPE: "Sorry?"}
TEXTS = ["when do you open", "qwxz vbnk", "a large latte please"]


def test_the_reply_follows_the_answer_and_is_saved(exported, tmp_path):
    load(exported).with_replies(REPLIES | {"unknown": "Never."}).save(tmp_path)
    model = load(tmp_path)
    answers = model.predict(TEXTS)
    assert [one.to_dict()["reply"] for one in answers] == ["From nine.", "Sorry?", None]
    assert (answers[0].at(1).reply, model.replies) == ("Sorry?", REPLIES)


def test_a_download_carries_the_replies_that_it_is_given(exported, tmp_path):
    (packed := tmp_path / "a.zip").write_bytes(zipped(exported, "model", {"find_store": "Old."}))
    ZipFile(io.BytesIO(rezipped(packed, REPLIES))).extractall(tmp_path)
    assert load(tmp_path / "model").replies == REPLIES
