"""Save and load a classifier of any kind, as JSON, safetensors and ONNX only."""

from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import TenshotError
from ..examples.example import Example
from ..training.recipe import Recipe
from .calibration import Calibration
from .classifier import Classifier, Reader
from .folder import HEAD, damaged, read_manifest, replacing
from .head import HEADS, LinearHead


def save(classifier: Classifier, folder: Path) -> None:
    parts = {field.name: getattr(classifier.head, field.name) for field in fields(classifier.head)}
    parts |= {
        "recipe": asdict(classifier.recipe),
        "calibration": classifier.calibration._asdict(),
        "examples": classifier.examples,
        "vectors": classifier.vectors,
        "self_labelled": classifier.self_labelled,
    }
    try:
        with replacing(folder, classifier.encoder.kind) as (scratch, manifest):
            parts |= classifier.encoder.save(scratch)
            arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
            manifest |= {name: part for name, part in parts.items() if name not in arrays}
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, scratch / HEAD)
    except (OSError, SafetensorError) as error:
        raise TenshotError(
            f"The model could not be saved in “{folder}”; "
            "free some disk space, or choose a folder that you may write to."
        ) from error


def load(folder: str | PathLike[str], device: str = "auto") -> Classifier:
    """Only a trained model needs torch, and only it can use a GPU."""
    folder = Path(folder)
    manifest = read_manifest(folder)
    try:
        stored: dict[str, Any] = manifest | load_file(folder / HEAD)
        recipe = Recipe.from_dict(manifest["recipe"])
        head = LinearHead if manifest["kind"] == "student" else HEADS[recipe.head]
        classifier = Classifier(
            _reader(folder, stored, device),
            head(**{field.name: stored[field.name] for field in fields(head)}),
            Calibration(**manifest["calibration"]),
            [Example(*row) for row in manifest["examples"]],
            stored["vectors"],
            recipe,
            manifest.get("self_labelled", 0),  # from version 3 on
        )
        classifier.predict("Do the parts fit together?")
    except (TenshotError, ImportError):
        raise
    except Exception as error:  # the manifest has no checksum, so anything may be wrong in it
        raise damaged(folder, "its parts do not fit together") from error
    return classifier


def _reader(folder: Path, stored: dict[str, Any], device: str) -> Reader:
    if stored["kind"] == "trained":
        from .encoder import Encoder

        return Encoder.restore(folder, stored, device)
    if device.strip().lower() not in ("auto", "cpu"):
        raise TenshotError(f"The model in “{folder}” runs on the processor; leave out the device.")
    if stored["kind"] == "exported":
        from .exported import OnnxEncoder

        return OnnxEncoder.restore(folder, stored)
    from .student import StudentEncoder

    return StudentEncoder.restore(stored)
