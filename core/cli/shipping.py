"""The commands that hand a model over."""

import os
import sys
from argparse import Namespace
from dataclasses import asdict

from .. import api
from ..formats.files import read_file
from ..formats.reading import Reading, ReadOptions
from ..model.folder import check_destination
from ..text.stand_ins import details_warning
from .terminal import note, print_json, progress_bars


def export(options: Namespace) -> None:
    """Write a model that predicts with ONNX Runtime, without torch."""
    test = read_file(options.test, ReadOptions(test_set=True)) if options.test else Reading("")
    check_destination(options.output, "exported")
    with progress_bars("Loading the model") as report:
        model = api.load(options.model, "cpu")
        if warning := details_warning(example.text for example in model.examples):
            note(warning)
        summary = api.export(
            model,
            options.output,
            int8=options.int8,
            test=test.examples,
            annotations=test.annotations,
            report=report,
        )
    if options.json:
        precision, scores, cost, _ = summary
        measured = {"scores": scores and asdict(scores), "int8_cost": cost and cost._asdict()}
        print_json({"model": str(options.output), "precision": precision, **measured})
    else:
        print(*summary.sentences(), f"The export is in {options.output}; see its README.md.")


def serve(options: Namespace) -> None:
    """Answer over HTTP."""
    from ..ship import server

    host, token = options.host, os.environ.get("TENSHOT_TOKEN")
    server.check_token(host, token)
    with progress_bars("Loading the model"):
        model = api.load(options.model, options.device)
        model.predict(["so that the first batch does not wait for the encoder to open"] * 16)
        app = server.make_app(model, host, options.allow_host, token)

    def announce(port: int) -> None:
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        if options.json:
            print_json({"url": url})
        else:
            print(f"Serving {options.model} at {url}; try it at {url}/docs. Ctrl+C stops it.")
        sys.stdout.flush()

    server.run(app, host, options.port, announce)
