"""Run the commands that hand a model over."""

import os
import sys
from argparse import Namespace
from dataclasses import asdict

from .. import api
from ..model.folder import check_destination
from ..text.stand_ins import details_warning
from .inputs import read_test_set
from .terminal import note, print_result, progress_bars


def export(options: Namespace) -> None:
    """Write a model that predicts with ONNX Runtime, without torch."""
    test = read_test_set(options)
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
    precision, scores, cost, _ = summary
    fields = {"model": str(options.output), "precision": precision}
    measured = {"scores": scores and asdict(scores), "int8_cost": cost and cost._asdict()}
    place = f"The export is in {options.output}; see its README.md."
    print_result(options, fields | measured, " ".join([*summary.sentences(), place]))


def serve(options: Namespace) -> None:
    """Answer over HTTP."""
    from ..ship import server

    host, token = options.host, os.environ.get("TENSHOT_TOKEN")
    server.check_token(host, token)
    with progress_bars("Loading the model"):
        model = api.load(options.model, options.device)
        app = server.make_app(model, host, options.allow_host, token)

    def announce(port: int) -> None:
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        sentence = f"Serving {options.model} at {url}; try it at {url}/docs. Ctrl+C stops it."
        print_result(options, {"url": url}, sentence)
        sys.stdout.flush()

    server.run(app, host, options.port, announce)
