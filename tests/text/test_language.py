import py3langid
import pytest

from core import Example, read_examples
from core.recipe import MULTILINGUAL, Recipe, language_note, recipe_for
from core.text.language import _detector, are_multilingual

FOREIGN = {
    "Russian": ["привет", "где мой заказ", "верните деньги"],
    "German": ["wo ist meine bestellung", "ich möchte mein geld zurück", "hallo"],
    "Spanish": ["dónde está mi pedido", "quiero que me devuelvan el dinero", "hola"],
    "Chinese": ["你好", "我的订单在哪里"],
}


@pytest.mark.parametrize("texts", FOREIGN.values(), ids=FOREIGN)
def test_another_language_gets_a_multilingual_encoder_and_says_so(texts):
    recipe = recipe_for([Example(text, "a") for text in texts])
    assert (recipe.encoder, recipe.repairs_typos) == (MULTILINGUAL[Recipe.encoder], False)
    assert "multilingual" in language_note(recipe, is_chosen=False)


def test_a_bilingual_project_does_too_but_one_stray_example_does_not(coffee):
    foreign = [Example(text, "a") for texts in FOREIGN.values() for text in texts]
    assert recipe_for([*coffee[:20], *foreign]).encoder == MULTILINGUAL[Recipe.encoder]
    assert recipe_for([*coffee, foreign[1]]) == Recipe()


def test_short_english_and_numbers_stay_english():
    texts = ["hi", "ok", "no", "EMI", "pls cancel", "12345", "👍", "menu", "thx", "bye"]
    assert recipe_for([Example(text, "a") for text in texts]) == Recipe()


def test_a_few_greetings_are_placed_right():
    assert not are_multilingual(["hello there", "good morning", "bye now", "see you later"])
    assert are_multilingual(["hola", "buenos dias", "hasta luego", "muchas gracias"])


def test_a_named_encoder_is_kept():
    recipe = recipe_for([Example("где мой заказ", "a")], encoder=Recipe.encoder)
    assert (recipe.encoder, recipe.repairs_typos) == (Recipe.encoder, False)


def test_every_benchmark_is_placed_right(shared):
    files = sorted(shared.glob("datasets/*/train_[1s][0u]*.csv"))
    foreign = [path.parent.name for path in files if recipe_for(read_examples(path)) != Recipe()]
    assert foreign == ["de_massive", "ru_hwu20", "zh_xsid"]


def test_the_detector_is_the_librarys_but_needs_no_temporary_space(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
        detector = _detector.__wrapped__()
    assert all(detector.rank(text) == py3langid.rank(text) for text in FOREIGN["German"])
