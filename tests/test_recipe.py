import json
from dataclasses import asdict, fields

import numpy as np
import pytest

from core import TenshotError, api
from core.recipe import Recipe, make_recipe

ROWS = [
    ("where is my order", "track"),
    ("has my parcel been sent", "track"),
    ("I want my money back", "refund"),
    ("how do I get a refund", "refund"),
]


@pytest.mark.parametrize("name", [field.name for field in fields(Recipe)])
def test_every_field_refuses_nonsense(name):
    for value in [float("nan"), float("inf"), -1, 10**12, None, object(), [None], b"1"]:
        with pytest.raises(TenshotError):
            Recipe(**{name: value})


@pytest.mark.parametrize(
    "settings",
    [
        {"batch_size": 0},
        {"batch_size": 1},
        {"batch_size": 2.5},
        {"epochs": 0, "min_steps": 0},
        {"max_steps": 0},
        {"seed": True},
        {"rate": "0.2"},
        {"frozen": "no"},
        {"stage_ratio": (1, float("nan"), 1)},
        {"descriptions": ["ab"]},
        {"sead": 1},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(TenshotError, match=r"batch|steps|seed|rate|frozen|ratio|descriptions|sead"):
        make_recipe(**settings)


def test_usual_spellings_of_a_value_make_the_same_recipe():
    recipe = Recipe(seed=np.int64(3), steps=6.0, operations="typo", descriptions={"a": None})
    assert recipe == Recipe(seed=3, steps=6, operations=("typo",), descriptions=(("", "a"),))
    assert Recipe.from_dict(json.loads(json.dumps(asdict(recipe)))) == recipe


def test_settings_beside_a_recipe_count():
    base = Recipe(steps=3, variants=0, descriptions={"refund": "wants money back"})
    model = api.train(ROWS, base, seed=7, strictness=None, built_in=["date"])
    assert (model.recipe.seed, model.recipe.steps) == (7, 3)
    assert model.recipe.descriptions == base.descriptions
    assert model.recipe.annotations.built_in == ("date",)
    assert api.list_variants(ROWS, Recipe(), variants=0) == []
    with pytest.raises(TenshotError, match="seed"):
        api.check(ROWS, Recipe(), seed=-1)
