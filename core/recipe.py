"""Define every setting that shapes a model. Presets are values of one dataclass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from math import ceil
from os import PathLike, fspath
from typing import Any, Self

from .errors import TenshotError
from .examples.entities import NO_ANNOTATIONS, Annotations
from .examples.example import Example, with_fallback_names
from .text.language import are_multilingual

DEFAULT_STRICTNESS = 0.5
MAX_STRICTNESS = 0.99
MAX_VARIANTS = 16
MAX_ROUNDS = 5
MAX_STEPS = 100_000
USER_SETTINGS = ("encoder", "seed", "variants", "rate", "operations", "strictness")
MAX_SEED = 2**32 - 1
OPERATIONS = (
    *("rephrase", "synonym", "insertion", "swap", "deletion"),
    *("typo", "chat", "context", "value", "exchange"),
)
STAGES = range(3)
ORIGINALS, PLUS_EDA, PLUS_MIXEMB = STAGES
STAGE_NAMES = ("Originals", "Plus EDA", "Plus MixEmb")

CHOICES = {
    "augmenter": ("guarded", "eda", "switchout", "permutation"),
    "schedule": ("stages", "at-once", "reversed", "competence-linear", "competence-loss"),
    "negatives": (
        *("in-batch", "static", "dynamic", "minimum", "maximum"),
        *("semi-hard", "decay-linear", "decay-exponential"),
    ),
    "pooling": ("last-layer", "all-layers"),
    "head": ("ridge", "nearest"),
}
EXPECTED = {  # by a field's name, or else by its type
    "bool": "True or False",
    "int": "a whole number",
    "float": "a number",
    "str": "a name",
    "operations": "a list of names",
    "stage_ratio": "three whole numbers",
    "descriptions": "a dictionary from intents to texts",
    "annotations": "the annotations of a file that was read",
}
# Each number's name in a message, and its least and greatest value.
RANGES = {
    "seed": ("seed", 0, MAX_SEED),
    "variants": ("number of variants", 0, MAX_VARIANTS),
    "rate": ("rate", 0.01, 1),
    "mix_alpha": ("α of MixEmb", 0, 50),
    "mix_factor": ("factor of MixEmb", 0, 100_000),
    "rounds": ("number of rounds", 1, MAX_ROUNDS),
    "first_competence": ("first competence", 0.01, 1),
    "margin": ("margin", 0, 100),
    "learning_rate": ("learning rate", 0, 100),
    "batch_size": ("batch size", 1, 100_000),
    "steps": ("number of steps", 0, MAX_STEPS),
    "epochs": ("number of epochs", 0, MAX_STEPS),
    "min_steps": ("least number of steps", 0, MAX_STEPS),
    "max_steps": ("greatest number of steps", 1, MAX_STEPS),
    "strictness": ("strictness", 0, MAX_STRICTNESS),
}


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    intent_aware: bool = True  # adds the shipped adapter, if the encoder has one
    frozen: bool = False  # train a small network on top, and leave the encoder as it is
    pooling: str = "last-layer"
    head: str = "ridge"
    repairs_typos: bool = True  # reads a mistyped word as the examples' word, in English only
    seed: int = 0

    names: bool = True  # whether an intent's name counts as an example
    descriptions: tuple[Example, ...] = ()  # count likewise; an empty one only names its intent
    annotations: Annotations = NO_ANNOTATIONS  # the entities to find
    augmenter: str = "guarded"
    variants: int = 7
    rate: float = 0.2
    operations: tuple[str, ...] = OPERATIONS
    mix_alpha: float = 0.2  # 0 turns MixEmb off
    mix_factor: int = 0  # each intent gets this × the number of intents; 0 mixes each text once
    rounds: int = 1

    schedule: str = "stages"
    stage_ratio: tuple[int, ...] = (1, 1, 1)
    first_competence: float = 0.1  # c0
    negatives: str = "in-batch"
    margin: float = 0.2
    learning_rate: float = 1e-4
    batch_size: int = 64  # texts for in-batch negatives, and otherwise triplets
    steps: int = 0  # 0 works them out from the three fields below
    epochs: float = 6.0
    min_steps: int = 12
    max_steps: int = 600

    strictness: float = DEFAULT_STRICTNESS  # an answer needs more trust than this

    def __post_init__(self) -> None:
        for field in fields(self):
            name, given = field.name, getattr(self, field.name)
            try:
                value = _as_type_of(field.default, name, _json_value(given))
            except (TypeError, ValueError, OverflowError) as error:
                expected = EXPECTED.get(name) or EXPECTED[type(field.default).__name__]
                raise TenshotError(
                    f"The setting {name} is {given!r:.60}; give {expected}."
                ) from error
            object.__setattr__(self, name, value)
        for name, (title, low, high) in RANGES.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise TenshotError(f"The {title} is {value}; choose one from {low} to {high}.")
        if self.batch_size == 1 and self.negatives == "in-batch":
            raise TenshotError("A batch size of 1 leaves no in-batch negatives; choose 2 or more.")
        if not (self.steps or self.epochs or self.min_steps):
            raise TenshotError("The steps, epochs and min_steps are all 0; raise one of them.")
        chosen = [(name, getattr(self, name), known) for name, known in CHOICES.items()]
        chosen += [("operation", operation, OPERATIONS) for operation in self.operations]
        for name, choice, known in chosen:
            if choice not in known:
                raise TenshotError(
                    f"There is no {name} “{choice}”; choose among {', '.join(known)}."
                )
        ratio = self.stage_ratio
        if len(ratio) != len(STAGES) or min(ratio) < 0 or not sum(ratio):
            raise TenshotError(
                f"The stage ratio is {':'.join(map(str, ratio))}; give three numbers, as in 2:1:1."
            )

    def trains_like(self, other: "Recipe") -> bool:
        """Return whether they differ in strictness at most, which plays no part in training."""
        return replace(self, strictness=other.strictness) == other

    def steps_for(self, examples: int) -> int:
        steps = min(max(self.epochs * examples / self.batch_size, self.min_steps), self.max_steps)
        return self.steps or len(STAGES) * ceil(steps / len(STAGES))

    def stage_ends(self, steps: int) -> list[int]:
        """Return how many steps are done when each stage ends."""
        ratio = self.stage_ratio
        return [round(steps * sum(ratio[: stage + 1]) / sum(ratio)) for stage in STAGES]

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        version_1: dict[str, Any] = {"intent_aware": False, "repairs_typos": False}
        return cls(**version_1 | stored)


def _json_value(value: Any) -> Any:
    """Return a NumPy number or a path as a value that JSON can store."""
    if type(value) is tuple:
        return tuple(map(_json_value, value))
    if isinstance(value, PathLike):
        return fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _as_type_of(default: Any, name: str, value: Any) -> Any:
    """Return a field's value in the type of its default. Raise TypeError if it is of another."""
    if name == "annotations":
        return value if isinstance(value, Annotations) else Annotations.from_stored(value)
    if name == "descriptions":
        if isinstance(value, Mapping):
            value = [(text or "", intent) for intent, text in value.items()]
        rows = tuple(Example(*row) for row in value if not isinstance(row, str))
        if len(rows) == len(value) and all(isinstance(cell, str) for row in rows for cell in row):
            return rows
    elif isinstance(default, tuple):
        members = [value] if isinstance(value, str) else value
        return tuple(_as_type_of(default[0], name, _json_value(member)) for member in members)
    elif isinstance(default, bool):
        if value in (True, False):
            return bool(value)
    elif isinstance(default, str):
        if isinstance(value, str) and value:
            return value
    elif type(value) in (int, float):
        if isinstance(default, float):
            return value
        if value == int(value):
            return int(value)
    raise TypeError(name)


PRESETS = {
    "fast": Recipe(),
    "accurate": Recipe(encoder="sentence-transformers/all-mpnet-base-v2", learning_rate=4e-5),
    # The method as it was published.
    "paper": Recipe(
        encoder="google-bert/bert-base-uncased",
        intent_aware=False,
        frozen=True,
        head="nearest",
        repairs_typos=False,
        names=False,
        augmenter="eda",
        variants=4,
        mix_factor=4,
        negatives="dynamic",
        margin=0.4,
        learning_rate=2e-5,
        steps=15_000,
    ),
}
EVERYDAY_PRESETS = ("fast", "accurate")
MULTILINGUAL = {
    PRESETS["fast"].encoder: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    PRESETS["accurate"].encoder: "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    PRESETS["paper"].encoder: "google-bert/bert-base-multilingual-cased",
}
EVERYDAY_ENCODERS = [PRESETS[name].encoder for name in EVERYDAY_PRESETS]
EVERYDAY_ENCODERS += [MULTILINGUAL[name] for name in EVERYDAY_ENCODERS]


def make_recipe(preset: str = "fast", **changes: Any) -> Recipe:
    """Return a preset with some fields changed. A change of None keeps the preset's value."""
    if preset not in PRESETS:
        raise TenshotError(f"There is no preset “{preset}”; choose among {', '.join(PRESETS)}.")
    return with_settings(PRESETS[preset], **changes)


def with_settings(recipe: Recipe, /, **settings: Any) -> Recipe:
    """Return the recipe with these fields changed. A setting of None keeps the recipe's value."""
    for name in settings.keys() - vars(recipe).keys():
        raise TenshotError(f"There is no setting “{name}”; choose among {', '.join(vars(recipe))}.")
    return replace(recipe, **{name: value for name, value in settings.items() if value is not None})


def recipe_for(examples: Sequence[Example], preset: str = "fast", **changes: Any) -> Recipe:
    """Return a changed preset, with an encoder that suits the language unless one is named."""
    recipe = make_recipe(preset, **changes)
    suited = in_language_of(examples, recipe)
    return replace(suited, encoder=changes.get("encoder") or suited.encoder)


def in_language_of(examples: Sequence[Example], recipe: Recipe) -> Recipe:
    """Return the recipe for the examples' language, as an English encoder fails silently."""
    if are_multilingual(row.text for row in with_fallback_names(examples, recipe.descriptions)):
        encoder = MULTILINGUAL.get(recipe.encoder, recipe.encoder)
        return replace(recipe, encoder=encoder, repairs_typos=False)
    return recipe


def language_note(recipe: Recipe, *, is_chosen: bool) -> str | None:
    if is_chosen or recipe.encoder not in MULTILINGUAL.values():
        return None
    return (
        "The examples are not all in English, so Tenshot uses the multilingual encoder "
        f"{recipe.encoder.rpartition('/')[2]}, and no English synonyms."
    )
