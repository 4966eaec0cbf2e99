"""Refit assets/choice.json, which chooses among a message's parts, on validation rows.

Run it after `fit_calibration`, whose log-odds are among its features.
"""

import csv
import json
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from core import OUT_OF_SCOPE, Example, read_examples
from core.assets import ASSETS
from core.evaluation.scores import intents_in
from core.examples.example import rows_by_intent
from core.model.classifier import Classifier
from core.model.part_features import PartTable
from core.model.reader import CHOICE_FILE, OUTPUTS
from core.recipe import Recipe

from .bots import Bot, bots
from .messages import DECLINING, in_wrappers, joined_requests, model_for, written
from .models import data_parser, on_every_core, trained
from .splits import held_out_rows, off_topic_rows

CREDIT = (
    "Fitted by benchmarks/fit_choice.py on non-test rows of BANKING77, CLINC150, HWU64, SNIPS, HINT3 "
    "and MultiDoGO, and on model-written messages. docs/benchmarks.md credits each."
)
NEGATIONS = ASSETS / "pretraining" / "messages" / "negations.csv"  # model-written
# How much a message of each kind counts.
REAL, WRAPPED, JOINED, DECLINED, KEPT = 2.0, 1.0, 2.0, 3.0, 2.0
PENALTY = 2.0  # on the squared weights
SEED = 1  # not that of the benchmark's own joined messages


class Observed(NamedTuple):
    """It has a row for each part of the messages that have a choice or a negation."""

    names: list[str]
    features: np.ndarray
    owners: np.ndarray  # the number of the part's message
    best: np.ndarray  # the column of the part's likeliest intent
    in_scope: np.ndarray
    if_in_scope: np.ndarray  # the chance of the right answer, if the part is taken for a request
    if_refused: np.ndarray
    is_further: np.ndarray  # 1 or 0 for a segment that could be listed as a request, or else −1
    weights: np.ndarray


def observe(model: Classifier, rows: Sequence[Example], weight: float) -> Observed:
    """Return the rows' features. The label “not X” names the answer that a message must not get."""
    messages = model.reader.split([row.text for row in rows])
    scored, features = model.reader.score_parts(PartTable(messages), exact=False)
    owners = np.repeat(np.arange(len(rows)), list(map(len, messages)))
    is_declined = np.array([row.intent.startswith("not ") for row in rows])[owners]
    is_off_topic = np.array([row.intent == OUT_OF_SCOPE for row in rows])[owners]
    named = [intents_in(row.intent.removeprefix("not ")) for row in rows]
    is_named = np.array([[intent in names for intent in model.intents] for names in named])[owners]
    share = (scored.shares * is_named).sum(axis=1)
    best = scored.shares.argmax(axis=1)
    is_right = is_named[range(len(best)), best] & ~is_declined
    is_listable = np.array(
        [bool(part.segment and part.is_cut) for parts in messages for part in parts]
    )
    is_listable &= features["courtesy"] == 0
    table = np.column_stack(list(features.values()))
    kept = table.any(axis=1)
    return Observed(
        list(features),
        table[kept],
        owners[kept],
        best[kept],
        scored.in_scope[kept],
        np.where(is_declined, 1 - share, share)[kept],
        (is_declined | is_off_topic)[kept],
        np.where(is_listable, is_right, -1)[kept],
        np.full(kept.sum(), weight),
    )


def of_bot(options: Namespace, bot: Bot) -> list[Observed]:
    model, random = trained(bot.examples, Recipe(), options.keep)[0], Random(SEED)
    inside = [row for row in bot.traffic if row.intent != OUT_OF_SCOPE]
    far = random.sample(off_topic_rows(options.data, "clinc150", "valid"), 30)
    wrapped = random.sample([*bot.traffic, *far], 150)
    observed = [
        observe(model, bot.traffic, REAL),
        observe(model, in_wrappers(wrapped, written("wrappers", "valid")), WRAPPED),
        observe(model, joined_requests(inside, 100, random), JOINED),
    ]
    if (file := options.data / bot.name / "several_valid.csv").exists():
        observed.append(observe(model, read_examples(file, test_set=True), 1))
    return observed


def of_negations(options: Namespace, name: str, rows: list[dict[str, str]]) -> list[Observed]:
    """Return the written negations, and a large set's real messages, which hold many that stand."""
    model = model_for(options, name)
    declined = [Example(r["text"], f"not {r['intent']}") for r in rows if r["kind"] in DECLINING]
    kept = [Example(r["text"], r["intent"]) for r in rows if r["kind"] not in DECLINING]
    real = held_out_rows(options.data, name, "valid") if name in ("banking77", "hwu64") else []
    groups = (declined, DECLINED), (kept, KEPT), (real, 1)
    observed = [observe(model, group, weight) for group, weight in groups if group]
    # Again without the adapter, which hears a negation better than most.
    if len(model.intents) <= 10:
        plain = trained(model.examples, Recipe(intent_aware=False), options.keep)[0]
        observed += [observe(plain, group, weight) for group, weight in groups if group]
    return observed


def observations(options: Namespace) -> Iterator[Observed]:
    with NEGATIONS.open(encoding="utf-8", newline="") as file:
        rows = [*written("negations", "valid"), *csv.DictReader(file)]
    sets = rows_by_intent(row["set"] for row in rows).items()
    real = on_every_core(of_bot, ((options, bot) for bot in bots(options.data, "valid")))
    negated = on_every_core(of_negations, ((options, n, [rows[r] for r in rs]) for n, rs in sets))
    return chain.from_iterable([*real, *negated])


def joined(observed: list[Observed]) -> Observed:
    """Return one table, with its messages numbered from zero."""
    owners = np.concatenate([part.owners + 10**6 * n for n, part in enumerate(observed)])
    _, *columns = zip(*observed, strict=True)
    table = Observed(observed[0].names, *map(np.concatenate, columns))
    return table._replace(owners=np.unique(owners, return_inverse=True)[1])


def fit_choice(table: Observed) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights for `main` and `in scope` that make the right answers likeliest.

    Nobody says which part holds the request, so a message's chance is summed over its parts.
    """
    features, in_scope, if_in_scope, if_refused = (
        torch.tensor(column, dtype=torch.float64)
        for column in (table.features, table.in_scope, table.if_in_scope, table.if_refused)
    )
    owners, count = torch.tensor(table.owners), table.owners.max() + 1
    weights = torch.tensor(np.bincount(table.owners, table.weights) / np.bincount(table.owners))
    fitted = torch.zeros((2, len(table.names)), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([fitted], max_iter=300, line_search_fn="strong_wolfe")

    def by_message(values: torch.Tensor) -> torch.Tensor:
        return torch.zeros(count, dtype=torch.float64).index_add(0, owners, values)

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        odds, chance = (features @ fitted[0]).exp(), (in_scope + features @ fitted[1]).sigmoid()
        right = by_message(odds * (chance * if_in_scope + (1 - chance) * if_refused))
        total = (
            PENALTY * fitted.square().sum() / 2 - weights @ (right / by_message(odds) + 0.01).log()
        )
        total.backward()
        return total

    optimizer.step(loss)
    main, scope = fitted.detach().numpy()
    return main, scope


def fit_further(table: Observed, main: np.ndarray) -> np.ndarray:
    """Fit on what the reader asks about: the likeliest segment of each intent but the main one."""
    order = np.lexsort((-table.features @ main, table.owners))
    chosen = order[np.unique(table.owners[order], return_index=True)[1]]
    is_candidate = (table.is_further >= 0) & (table.best != table.best[chosen][table.owners])
    rows = order[is_candidate[order]]
    rows = rows[np.unique([table.owners[rows], table.best[rows]], axis=1, return_index=True)[1]]
    model = LogisticRegression(C=1 / PENALTY, fit_intercept=False, solver="newton-cholesky")
    return np.asarray(
        model.fit(table.features[rows], table.is_further[rows], table.weights[rows]).coef_[0]
    )


def write_weights(table: Observed) -> None:
    main, in_scope = fit_choice(table)
    fitted = zip(OUTPUTS, (main, in_scope, fit_further(table, main)), strict=True)
    weights = {
        output: dict(zip(table.names, values.round(3).tolist(), strict=True))
        for output, values in fitted
    }
    CHOICE_FILE.write_text(json.dumps({"source": CREDIT} | weights, indent=1) + "\n")


if __name__ == "__main__":
    write_weights(joined(list(observations(data_parser(__doc__).parse_args()))))
