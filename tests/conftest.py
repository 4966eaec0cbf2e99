import gc
import os
import shutil
import time

import pytest
from hypothesis import settings

from core import Example, read_examples, train
from core.encoder.download import fetch_encoder
from core.examples.samples import SAMPLES
from core.recipe import Recipe
from core.workspace import example_edits
from core.workspace.archive import duplicate_project
from core.workspace.database import Database
from core.workspace.projects import create_project

os.environ["OMP_NUM_THREADS"] = "1"  # two test processes run at once, and busy threads stall
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a server, or workers, stay in one process, which then starts them once."""
    groups = {"browser": "server", "jobs": "workers", "pages": "workers"}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(groups.get(item.path.parent.name, item.path.name)))


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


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
    from core.encoder.encoder import load_encoder

    return load_encoder(Recipe.encoder, "cpu")


@pytest.fixture(scope="session")
def tokenizer():
    """The default encoder's, as transformers loads it."""
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(fetch_encoder(Recipe.encoder))


@pytest.fixture(scope="session")
def small_encoder(tokenizer, tmp_path_factory):
    """A folder with the default encoder's first layer alone, for tests that train often."""
    from transformers import AutoModel

    folder = tmp_path_factory.mktemp("small-encoder")
    AutoModel.from_pretrained(fetch_encoder(Recipe.encoder), num_hidden_layers=1).save_pretrained(
        folder
    )
    tokenizer.save_pretrained(folder)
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


@pytest.fixture(scope="session")
def jobs(tmp_path_factory):
    """The job manager that the pages use under `AppTest`. Its workers serve every such test."""
    from pages.widgets.common import session

    manager = session._jobs(tmp_path_factory.mktemp("app"))
    manager.warm_up = lambda device: None  # it would download the larger encoder
    yield manager
    manager.close()


@pytest.fixture
def app_project(jobs, monkeypatch):
    monkeypatch.setenv("TENSHOT_HOME", str(jobs.database.home))
    return create_project(jobs.database)


def train_project(jobs, examples, **settings):
    project = create_project(jobs.database, "Trained")
    entries = project.entries()
    named = [Example("", "ask_refund")]
    project.apply(
        example_edits.describing(
            entries, example_edits.adding(entries, "", examples), named, only=False
        )
    )
    project.change_settings(**settings)
    jobs.find(("train", jobs.train(project).key)).result()
    return project


@pytest.fixture(scope="session")
def _trained_project(jobs, coffee, small_encoder):
    return train_project(jobs, coffee[:30], encoder=small_encoder)


@pytest.fixture(scope="session")
def _refusing_project(jobs, coffee):
    return train_project(jobs, coffee[:30], variants=0)


@pytest.fixture
def refusing_project(_refusing_project, app_project):
    """Like `trained_project`, on the whole encoder, as the small one is unsure what is off topic."""
    return duplicate_project(_refusing_project)


@pytest.fixture
def trained_project(_trained_project, app_project):
    """Three intents of the coffee shop, `ask_refund` by name alone, and one finished run."""
    return duplicate_project(_trained_project)
