import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.augment.mixemb import blend, plan_mixes
from core.recipe import Recipe


@given(st.lists(st.integers(0, 8), max_size=40), st.integers(0, 99))
def test_parents_share_an_intent_but_not_an_original(origins, seed):
    intents = [str(origin % 3) for origin in origins]
    mixes = plan_mixes(intents, origins, Recipe(seed=seed))
    for first, second, weight in mixes:
        assert intents[first] == intents[second]
        assert origins[first] != origins[second]
        assert 0 <= weight <= 1
    assert len({parent for mix in mixes for parent in mix[:2]}) == 2 * len(mixes)


def test_weights_have_the_mean_and_variance_of_their_beta():
    mixes = plan_mixes(["a"] * 8000, range(8000), Recipe())
    weights = np.array([mix.weight for mix in mixes])
    assert abs(weights.mean() - 0.5) < 0.02
    assert abs(weights.var() - 1 / (4 * 1.4)) < 0.01


def test_the_weight_is_the_first_parents_share():
    assert blend(np.array([4.0, 0]), np.array([0, 8.0]), 0.75).tolist() == [3, 2]


@given(st.lists(st.integers(0, 8), min_size=1, max_size=40), st.integers(0, 99))
def test_the_paper_makes_four_mixes_per_intent_for_each_intent(origins, seed):
    intents = [str(origin % 3) for origin in origins]
    mixes = plan_mixes(intents, origins, Recipe(seed=seed, mix_factor=4))
    for intent in set(intents):
        can_mix = len({origin for origin in origins if str(origin % 3) == intent}) > 1
        intent_mixes = [mix for mix in mixes if intents[mix.first] == intent == intents[mix.second]]
        assert len(intent_mixes) == 4 * len(set(intents)) * can_mix
    assert all(origins[first] != origins[second] for first, second, _ in mixes)
