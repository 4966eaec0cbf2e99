"""Run the `experiment` and `lessons` commands."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import api
from ..errors import TenshotError
from ..examples.samples import SAMPLES, TEACHING_SAMPLE
from ..formats.overwriting import check_not_input
from ..recipe import in_language_of, language_note, with_settings
from .inputs import read_examples, read_test_set
from .terminal import note, print_result, progress_bars

if TYPE_CHECKING:
    from ..lab.experiment import Data, Experiment
    from ..lab.results import Standing

RESULTS = "results.csv"


def experiment(options: Namespace) -> None:
    """Race methods, sweep a setting, or record a replay, as the Lab does."""
    from ..lab.cost import LONG_SECONDS, in_words, seconds_for
    from ..lab.folder import finished, run_all
    from ..lab.results import records, standings, verdict

    for source in filter(None, [options.file, options.test]) if options.output else ():
        check_not_input(options.output / RESULTS, source)
    plan = _plan(options)
    if options.kind == "replay" and not options.output:
        raise TenshotError("A replay is a figure, so it needs a folder; add -o DIR.")
    done = finished(plan.queue, options.output)
    left = [trial for trial in plan.queue if trial.key not in done]
    seconds = seconds_for(left)
    duration = f"{len(left)} of {len(plan.queue)} runs to do: {in_words(seconds)} on two CPU cores"
    if seconds > LONG_SECONDS and not options.yes:
        raise TenshotError(f"{duration}; ask for less, or add --yes to start.")
    note(f"{duration}.")
    with progress_bars("Starting") as report:
        outcomes = run_all(plan.queue, options.output, options.device, report)
    table = standings(plan, outcomes)
    if options.output:
        _write_results(plan, table, options.output)
    lines = ["Top-ranked accuracy on unseen messages:"]
    width = max(len(row.contender.title) for row in table)
    for row in table:
        value = "" if row.contender.value is None else f"{row.contender.value:<6g}"
        span = " ({:.1%} to {:.1%})".format(*row.interval) if row.interval else ""
        gain = f"  {row.gain_in_words}" if row.gain_interval else ""
        lines.append(f"{value}{row.contender.title:{width}}  {row.accuracy:.1%}{span}{gain}")
    fields = {"results": records(plan, table), "verdict": verdict(plan, table)}
    print_result(options, fields, *lines, "", verdict(plan, table))


def lessons(options: Namespace) -> None:
    """Write the Lab's lessons as one web page, which opens offline."""
    from ..encoder.cache import CachedEncoder
    from ..encoder.encoder import encoder_for
    from ..lab.experiment import Data
    from ..lab.folder import write
    from ..lab.lessons import lesson_data, lesson_recipe

    sample = SAMPLES[TEACHING_SAMPLE]
    if options.test and not options.file:
        raise TenshotError("--test needs the examples that it tests; give their FILE too.")
    title = options.file.stem if options.file else sample.title
    data = lesson_data(
        _data(options) if options.file else Data.of(sample.examples(), sample.test_set())
    )
    with progress_bars("Starting") as report:
        cache = CachedEncoder(encoder_for(lesson_recipe(data), options.device, report))
        write(options.output, page := api.course(title, data, cache, report))
    sentence = f"Wrote the lessons to {options.output} ({len(page) / 1e6:.1f} MB)."
    print_result(options, {"file": str(options.output), "bytes": len(page)}, sentence)


def _data(options: Namespace) -> "Data":
    from ..lab.experiment import Data

    return Data.of(read_examples(options)[0], read_test_set(options).examples)


def _plan(options: Namespace) -> "Experiment":
    from ..lab.experiment import race, replay, sweep
    from ..lab.methods import BASES, DEFAULT_RACE

    given = {name: getattr(options, name) for name in ("encoder", "seed", "steps")}
    data = _data(options)
    base = in_language_of(data.examples, BASES[options.base].recipe)
    base = with_settings(base, **given)
    if words := language_note(base, is_chosen=bool(options.encoder)):
        note(words)
    if (options.kind == "sweep") != bool(options.vary) or (options.values and not options.vary):
        raise TenshotError("A sweep needs --vary, and only a sweep takes --vary and --values.")
    if options.kind == "sweep":
        return sweep(data, base, options.vary, options.seeds, options.values, options.methods)
    if options.kind == "race":
        return race(data, base, options.methods or DEFAULT_RACE, options.seeds)
    if len(options.methods) > 1:
        raise TenshotError("A replay shows one run; name one method, or join several with +.")
    return replay(data, base, options.methods[0] if options.methods else "stages")


def _write_results(plan: "Experiment", table: "list[Standing]", folder: Path) -> None:
    from ..figures.experiments import figures_of
    from ..figures.style import standalone_html
    from ..lab.folder import write
    from ..lab.results import results_csv

    write(folder / RESULTS, results_csv(plan, table))
    for name, figure in figures_of(plan, table).items():
        write(folder / f"{name}.html", standalone_html(figure))
