"""Parse the training scripts' command line, and record what made their weights."""

import argparse
import hashlib
import json
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

FOLDER = Path(__file__).parent
# Each public corpus in the shared folder's pretraining/, and where it comes from.
SOURCES = {
    "top.csv": "TOPv2, from github.com/google-research-datasets/Hinglish-TOP-Dataset (Apache-2.0)",
    "dstc11.csv": "github.com/amazon-science/dstc11-track2-intent-induction (CDLA-Permissive-2.0)",
    "sgd.csv": "Schema-Guided Dialogue, Rastogi et al. 2020, from "
    "github.com/google-research-datasets/dstc8-schema-guided-dialogue (CC BY-SA 4.0)",
    "intent_roles.jsonl": "Labels by Sung et al. 2023, from github.com/amazon-science/"
    "intent-aware-encoder (Apache-2.0), on Schema-Guided Dialogue (CC BY-SA 4.0)",
}
MODEL_WRITTEN = "model-written text in assets/pretraining"


def training_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", type=Path, help="the folder with pretraining/ and datasets/")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .safetensors file")
    parser.add_argument("--commit", help="to record, where there is no git checkout to ask")
    return parser


def provenance(
    options: argparse.Namespace, recipe: Mapping[str, object], files: Iterable[Path]
) -> dict[str, str]:
    """Return the metadata that names the code, the settings and the data of a run."""
    hashes = {
        "/".join(file.parts[-2:]): hashlib.sha256(file.read_bytes()).hexdigest() for file in files
    }
    credits = dict.fromkeys(SOURCES.get(Path(name).name, MODEL_WRITTEN) for name in hashes)
    describe = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
    return {
        "commit": options.commit
        or subprocess.check_output(describe, cwd=FOLDER, text=True).strip(),
        "recipe": json.dumps(recipe),
        "data": json.dumps(hashes),
        "trained on": "; ".join(credits),
    }
