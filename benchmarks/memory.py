"""Peak memory and time of `tenshot train` on clinc150. Needs Linux or macOS."""

import argparse
import json
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    tenshot = Path(sys.executable).with_name("tenshot")
    print("| File | Examples | Peak memory | Training |\n|---|---|---|---|")
    for file in (
        "train_10",
        "train_full",
    ):  # smallest first: the system keeps only the highest peak
        with TemporaryDirectory() as model:
            examples = data / "clinc150" / f"{file}.csv"
            output = subprocess.check_output([tenshot, "train", examples, "-o", model, "--json"])
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * BYTES_PER_UNIT / 1e9
        run = json.loads(output)
        print(f"| {file} | {run['examples']:,} | {peak:.2f} GB | {run['seconds']:.0f} s |")


if __name__ == "__main__":
    main()
