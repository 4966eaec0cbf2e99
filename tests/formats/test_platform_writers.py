import json
import re
from collections import Counter
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from core import OUT_OF_SCOPE, Example, TenshotError, write_into
from core.examples.entities import Annotations
from core.formats.bundle import unzip
from core.formats.files import read_bytes
from core.formats.into.fitting import Export, fit_export
from core.formats.into.notes import Notes
from core.formats.platforms import clu, dialogflow, rasa, watson
from core.formats.reading import ReadOptions
from core.formats.writing import FORMATS

RULES = {
    "rasa": rasa.RULES,
    "dialogflow": dialogflow.RULES,
    "watson": watson.RULES,
    "clu": clu.RULES,
}
every_platform = pytest.mark.parametrize("key", RULES)
USUAL = [
    Example(f"please {verb} my order number {n}", verb)
    for verb in ("track", "cancel")
    for n in range(9)
]
ODD_TEXTS = [
    "=1+1",
    "'=1",
    "<img src=x>",
    "$5 or $6",
    ":red[x]",
    "- a: #b",
    '"a", b',
    "{x} @y",
    "C:\\users",
    "你好 🙂",
]
ODD_NAMES = [
    "None",
    "yes",
    "007",
    "Out of scope",
    "out/of/scope",
    OUT_OF_SCOPE,
    "nlu_fallback",
    "..",
    "a",
    "A",
]


def write(key, examples, name="Shop", language="en"):
    return FORMATS[key].write([Example(*example) for example in examples], name, language)


def fit(examples, rules):
    notes = Notes(shown=3)
    export = Export(examples, "Shop", "en", {}, Annotations())
    return fit_export(export, rules, notes).examples, notes.sentences


def read_back(key, written):
    options = ReadOptions(test_set=True)  # or one example per intent would be questioned
    return read_bytes(written.data, f"export{FORMATS[key].suffix}", options).examples


@every_platform
@given(
    st.lists(
        st.builds(
            Example,
            st.sampled_from(ODD_TEXTS) | st.text("[](){}\n\t\\ a,;'\"", min_size=1) | st.text(),
            st.sampled_from(ODD_NAMES) | st.text(),
        ),
        max_size=6,
    ),
    st.sampled_from([USUAL, USUAL[:1]]),
)
def test_what_is_written_reads_back_or_the_change_is_named(key, odd, usual):
    examples = odd + usual
    written = write(key, examples)
    if not written.changes:
        assert Counter(read_back(key, written)) == Counter(examples)
    elif not any("no header" in change for change in written.changes):
        fitted, _ = fit(examples, RULES[key])
        back = read_back(key, written)
        assert Counter(text for text, _ in back) == Counter(text for text, _ in fitted)
        assert len({intent for _, intent in back}) == len({intent for _, intent in fitted})


@every_platform
def test_odd_text_is_carried_as_it_is(key):
    examples = USUAL + [Example(text, "odd") for text in ODD_TEXTS]
    examples += [Example("![a](b)", "odd")] * (key not in ("rasa", "watson"))
    examples += [Example("two\n\tlines", "long")] * (key != "watson")
    written = write(key, examples)
    assert written.changes == []
    assert Counter(read_back(key, written)) == Counter(examples)


@every_platform
def test_out_of_scope_comes_back(key):
    written = write(key, [*USUAL, ("sing me a song", OUT_OF_SCOPE)])
    assert ("sing me a song", OUT_OF_SCOPE) in read_back(key, written)
    assert bool(written.changes) == (key in ("rasa", "watson"))


@every_platform
def test_renamed_intents_never_collide(key):
    names = [
        *ODD_NAMES,
        "a b",
        "a_b",
        "a/b/c",
        "a/b_c",
        "a_b_2",
        "?",
        "x" * 200,
        "x" * 201,
        dialogflow.FALLBACK,
    ]
    examples = [
        (f"this is text {n} of {m}", name) for m, name in enumerate(names) for n in range(3)
    ]
    written = write(key, examples)
    back = dict(read_back(key, written))
    assert len(set(back.values())) == len(names)
    assert all(back[text] == name for text, name in examples if name in ("a_b", "a_b_2"))
    assert max(map(len, back.values())) <= RULES[key].name_length
    assert any("renamed" in change for change in written.changes)


@pytest.mark.parametrize(("key", "length"), [("dialogflow", 768), ("watson", 1024), ("clu", 500)])
def test_long_texts_are_cut_and_summarised(key, length):
    written = write(key, USUAL + [(f"{n}" + "x" * 2000, "long") for n in range(9)])
    assert max(len(text) for text, _ in read_back(key, written)) == length
    assert written.changes[0].endswith("…” and 6 more.")


@every_platform
def test_nothing_to_export(key):
    with pytest.raises(TenshotError, match="no examples"):
        write(key, [])


def test_counts_are_trimmed_from_the_largest_intent():
    examples = [*USUAL[:10], Example("hello", "greet")]
    fitted, changes = fit(examples, replace(clu.RULES, intents=3, examples=4))
    assert fitted == [*USUAL[:3], USUAL[9]]
    assert "“greet”" in changes[0]
    assert changes[1].endswith("and 3 more.")


def test_rasa():
    written = write("rasa", [("see [a](b)", "yes"), ("C:\\users", "faq/a/b"), ("x", "007")])
    blocks = yaml.safe_load(written.data)["nlu"]
    assert [block["intent"] for block in blocks] == ["yes", "faq/a_b", "007"]
    assert blocks[0]["examples"] == "- see [a] (b)\n"
    assert "“see [a](b)”" in written.changes[0]
    assert not written.data.isascii()


def test_rasa_has_one_default_response():
    replies = {"default": "As usual.", OUT_OF_SCOPE: "Sorry?"}
    data, changes = FORMATS["rasa"].write([Example("the usual", "default")], "", "", replies)
    assert yaml.safe_load(data)["responses"] == {"utter_default": [{"text": "Sorry?"}]}
    assert "“As usual.”" in changes[0]


def test_a_dialogflow_export_has_the_same_distinct_ids_every_time():
    first, second = (unzip(write("dialogflow", USUAL * 2).data) for _ in range(2))
    ids = re.findall(rb'"id": "(.*?)"', b"".join(first.values()))
    assert first == second
    assert len(set(ids)) == len(ids) > 2 * len(USUAL)


def test_dialogflow_names_never_become_paths():
    names = ["../../etc", "a_usersays_en", "a", "你好", "再见"]
    written = write("dialogflow", [("hi", name) for name in names], language="zh")
    files = unzip(written.data)
    assert all(re.fullmatch(r"(intents/)?[\w -]+\.json", name, re.ASCII) for name in files)
    assert "intents/a_usersays_zh-cn.json" in files
    assert json.loads(files["intents/Default Fallback Intent.json"])["fallbackIntent"]
    assert {intent for _, intent in read_back("dialogflow", written)} == set(names)


def test_watson():
    written = write(
        "watson", [("=1+1 é", "sys-a b"), ("=1+1 É", "sys-a b"), ("a\nb", ".."), *USUAL]
    )
    assert written.data.startswith("=1+1 é,sys_a_b\r\na b,intent\r\n".encode())
    assert len(written.changes) == 3


def test_watson_says_when_its_file_is_ambiguous():
    assert "no header" in write("watson", [("text", "intent"), ("a", "b")]).changes[0]


def test_clu():
    examples = [("a", "None"), ("b", OUT_OF_SCOPE), ("c", "why?"), ("c", "other")]
    written = write("clu", examples, "Café bot")
    project = json.loads(written.data)
    assert project["metadata"]["projectName"] == "Caf_bot"
    assert project["metadata"]["language"] == "en-us"
    assert [row["intent"] for row in project["assets"]["utterances"]] == ["None_2", "None", "why"]
    assert "“c” under “other”" in written.changes[0]


def test_python_writes_into_a_copy_of_a_bots_own_file(tmp_path):
    original = "nlu:\n# Travel\n- intent: fly\n  examples: |\n    - to [Rome](city)\n"
    (tmp_path / "nlu.yml").write_text(original)
    examples = [("to [Rome](city)", "fly"), ("off to [Oslo](city)", "fly")]
    assert write_into(examples, tmp_path / "nlu.yml", tmp_path / "new.yml")
    assert (tmp_path / "new.yml").read_text() == f"{original}    - off to [Oslo](city)\n"
