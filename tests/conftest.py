import os
import shutil

import pytest
from hypothesis import settings

from core import read_examples, train
from core.examples.samples import SAMPLES
from core.training.recipe import Recipe
from core.workspace.database import Database
from core.workspace.projects import create_project

os.environ["OMP_NUM_THREADS"] = "1"  # two test processes run at once, and busy threads stall
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the real workspace."""
    monkeypatch.setenv("TENSHOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def project(home):
    return create_project(Database(home))


@pytest.fixture(scope="session")
def shared(pytestconfig):
    folder = pytestconfig.rootpath.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the shared data folder is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def encoder():
    """The default encoder, untrained. Do not tune it."""
    from core.model.encoder import load_encoder

    return load_encoder(Recipe.encoder, "cpu")


@pytest.fixture(scope="session")
def small_encoder(encoder, tmp_path_factory):
    """A folder with the default encoder's first layer alone, for tests that train often."""
    from transformers import AutoModel

    folder = tmp_path_factory.mktemp("small-encoder")
    AutoModel.from_pretrained(encoder.network.name_or_path, num_hidden_layers=1).save_pretrained(
        folder
    )
    encoder.tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def coffee():
    return read_examples(SAMPLES["coffee_shop"].examples_file)


@pytest.fixture(scope="session")
def classifier(coffee):
    return train(coffee, device="cpu")


@pytest.fixture(scope="session")
def saved_model(classifier, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    classifier.save(folder)
    return folder


@pytest.fixture
def model_copy(saved_model, tmp_path):
    return shutil.copytree(saved_model, tmp_path / "model")


@pytest.fixture(scope="session")
def coffee_log():
    return SAMPLES["coffee_shop"].log_file.read_text(encoding="utf-8").splitlines()
