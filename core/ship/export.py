"""Write a folder that predicts with ONNX Runtime, and needs neither torch nor Tenshot."""

import ast
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import cast

import numpy as np

from ..assets import ROOT
from ..disk import disk_errors, staging
from ..errors import TenshotError
from ..evaluation.renaming import SAME_NAMES, renamed
from ..evaluation.scores import score
from ..examples.entities import NO_ANNOTATIONS, Annotations
from ..examples.example import Example
from ..graph.bert import encoder_graph
from ..graph.int8 import ACTIVATION_RANGES, measure_activation_ranges, quantise
from ..graph.nodes import Graph, with_choice_of_precision
from ..graph.trained import TrainedEncoder
from ..model.classifier import Classifier
from ..model.exported import OnnxEncoder
from ..model.folder import check_destination
from ..model.reader import CHOICE_FILE
from ..model.tokens import Tokens
from ..progress import Progress, Report
from ..text.segments import TAGGER_FILE
from ..vectors import Vectors
from .card import Int8Cost, Summary, model_card

CORE = ROOT / "core"
MAX_INT8_POINTS = 0.3
PROBES, SAMPLES = 600, 48
# Copied beside the model, so that the export answers with the very code that Tenshot does.
PACKAGE = "tenshot_model"
REQUIREMENTS = (
    *("filelock", "numpy", "onnxruntime", "rapidfuzz", "regex"),
    *("safetensors", "threadpoolctl", "tokenizers"),
)
FOR_BUILT_IN, FOR_PATTERNS = ("text2num",), ("google-re2",)
ENTRY = '''"""The exported intent classifier."""

from pathlib import Path

from .errors import TenshotError
from .model.classifier import load_classifier
from .model.exported import OnnxEncoder

__all__ = ["TenshotError", "load"]


def load(folder=Path(__file__).parents[1]):
    return load_classifier(Path(folder), OnnxEncoder.restore)
'''


def export_model(
    trained: Classifier,
    folder: Path,
    *,
    int8: bool,
    test: Sequence[Example],
    report: Report,
    estimate: str | None = None,
    model_written: int = 0,
    test_annotations: Annotations = NO_ANNOTATIONS,
    new_names: Mapping[str, str] = SAME_NAMES,
) -> Summary:
    """Write the export and its card, which quotes `estimate` and the score on `test`."""
    if trained.encoder.kind != "trained":
        raise TenshotError(
            "Only a trained model can be exported; export the one that this came from."
        )
    check_destination(folder, OnnxEncoder.kind)
    texts = [example.text for example in trained.examples]
    samples = Random(0).sample(texts, min(len(texts), SAMPLES))
    report(Progress("Writing the ONNX graph"))
    graph, ranges = _graph_of(trained, samples)
    tokens = cast(Tokens, trained.encoder.tokens)
    if int8:
        report(Progress("Rounding to int8"))
        ranges = measure_activation_ranges(graph, tokens.lay_out(tokens.split(samples)))
        graph = quantise(graph, ranges, fixed_scales=False)  # no float32 stands behind it
    elif ranges is not None:
        graph = with_choice_of_precision(graph, quantise(graph, ranges))
    precision = "int8" if int8 else "float32"
    encoder = OnnxEncoder(graph.to_bytes(), tokens, precision, graph.words)
    exported, test_texts = replace(trained, encoder=encoder), [row.text for row in test]
    cost = _int8_cost(trained, exported, test_texts, report) if int8 else None
    answers = (renamed(answer, new_names) for answer in exported.predict_lazily(test_texts, report))
    scores = score(test, answers, exported.learned, test_annotations)
    summary = Summary(precision, scores, cost, model_written)
    with disk_errors("The export could not be written"):
        folder.mkdir(parents=True, exist_ok=True)
        with staging(folder) as scratch:  # so that the model never stands beside another's card
            exported.save(scratch)
            card = model_card(exported, summary, estimate, new_names)
            _write_companions(scratch, card, trained.recipe.annotations)
    return summary


def _graph_of(model: Classifier, samples: list[str]) -> tuple[Graph, Vectors | None]:
    """Return the encoder in float32, and its activation ranges if it also answers in int8."""
    encoder, with_states = model.encoder, bool(model.tagger)
    if not isinstance(encoder, TrainedEncoder):
        from ..encoder.encoder import Encoder  # torch loads only for a model that needs it
        from .tracing import traced_graph

        assert isinstance(encoder, Encoder)
        if (onnx_encoder := encoder.without_torch()) is None:
            return traced_graph(encoder, samples, with_states=with_states), None
        encoder = onnx_encoder
    network = encoder.network
    return encoder_graph(network, with_states=with_states), network.stored.get(ACTIVATION_RANGES)


def _int8_cost(
    exact: Classifier, rounded: Classifier, texts: list[str], report: Report
) -> Int8Cost:
    """Return the accuracy lost, by the exact model's own confidences.

    Counting right answers would need tens of thousands of labels to see 0.3 points.
    """
    random = Random(0)
    probes = random.sample(texts, min(len(texts), PROBES))
    for _ in range(PROBES - len(probes)):
        # Pieces of one example, or of two, are at least as hard as a new message.
        sources = random.choices(exact.examples, k=random.randint(1, 2))
        words = [word for example in sources for word in example.text.split()]
        probes.append(" ".join(word for word in words if random.random() < 0.5) or words[0])
    before, after = (
        model.read_main(probes, report, "Measuring what int8 costs").shares
        for model in (exact, rounded)
    )
    chosen = before[np.arange(len(probes)), after.argmax(axis=1)]
    cost = Int8Cost(
        100 * float(np.mean(before.max(axis=1) - chosen)), float(np.abs(before - after).max())
    )
    if cost.points >= MAX_INT8_POINTS:
        raise TenshotError(
            f"int8 would cost this model about {cost.points:.1f} points of accuracy, and the limit "
            f"is {MAX_INT8_POINTS}; export it without int8."
        )
    return cost


def _write_companions(folder: Path, card: str, annotations: Annotations) -> None:
    files = {f"{PACKAGE}/{path.relative_to(CORE)}": code for path, code in _runtime().items()}
    files[f"{PACKAGE}/__init__.py"] = ENTRY
    needed = REQUIREMENTS + FOR_BUILT_IN * bool(annotations.built_in)
    needed += FOR_PATTERNS * bool(annotations.patterns)
    files["requirements.txt"] = "".join(f"{name}=={version(name)}\n" for name in needed)
    files["README.md"] = card
    for asset in (TAGGER_FILE, CHOICE_FILE):
        copy = folder / asset.relative_to(ROOT)  # where the copied code looks for it
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(asset, copy)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def _runtime() -> dict[Path, str]:
    """Return the source of the `model` package, and of every module of ours that it imports."""
    sources, waiting = {}, list((CORE / "model").rglob("*.py"))
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = path.read_text(encoding="utf-8")
            waiting += [
                path.parents[node.level - 1] / f"{node.module.replace('.', '/')}.py"
                for node in ast.walk(ast.parse(sources[path]))
                if isinstance(node, ast.ImportFrom) and node.level and node.module
            ]
    return sources
