"""Save and load a classifier, as JSON and safetensors only."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import TenshotError
from ..examples.example import Example
from ..training.recipe import Recipe
from .calibration import Calibration
from .classifier import Classifier
from .device import choose_device
from .encoder import Encoder
from .folder import HEAD, damaged, replacing
from .head import HEADS


def save(classifier: Classifier, folder: Path) -> None:
    parts = {field.name: getattr(classifier.head, field.name) for field in fields(classifier.head)}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    manifest = {
        "recipe": asdict(classifier.recipe),
        "calibration": classifier.calibration._asdict(),
        "examples": classifier.examples,
        **{name: part for name, part in parts.items() if name not in arrays},
    }
    arrays |= {"vectors": classifier.vectors, **classifier.encoder.readout.arrays()}
    try:
        with replacing(folder, manifest) as scratch:
            classifier.encoder.save(scratch)
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, scratch / HEAD)
    except (OSError, SafetensorError) as error:
        raise TenshotError(
            f"The model could not be saved in “{folder}”; "
            "free some disk space, or choose a folder that you may write to."
        ) from error


def restore(folder: Path, manifest: dict[str, Any], device: str) -> Classifier:
    chosen = choose_device(device)
    try:
        arrays = load_file(folder / HEAD)
        recipe = Recipe.from_dict(manifest["recipe"])
        encoder = Encoder(folder, chosen)
        encoder.readout = encoder.new_readout(recipe).restored(arrays)
        head = HEADS[recipe.head]
        stored: dict[str, Any] = manifest | arrays
        classifier = Classifier(
            encoder,
            head(**{field.name: stored[field.name] for field in fields(head)}),
            Calibration(**manifest["calibration"]),
            [Example(*row) for row in manifest["examples"]],
            arrays["vectors"],
            recipe,
        )
        classifier.predict("Do the parts fit together?")
    except TenshotError:
        raise
    except Exception as error:  # the manifest has no checksum, so anything may be wrong in it
        raise damaged(folder, "its parts do not fit together") from error
    return classifier
