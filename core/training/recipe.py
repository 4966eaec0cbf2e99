"""Every setting that shapes a model. Presets are values of one dataclass."""

from dataclasses import dataclass, replace
from typing import Any, Self

from ..augment.variant import OPERATIONS
from ..errors import TenshotError

DEFAULT_STRICTNESS = 0.5
MAX_STRICTNESS = 0.99
MAX_VARIANTS = 16
USER_SETTINGS = ("encoder", "seed", "variants", "rate", "operations", "strictness")
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    seed: int = 0

    variants: int = 4
    rate: float = 0.2
    operations: tuple[str, ...] = OPERATIONS
    mix_alpha: float = 0.2  # 0 turns MixEmb off

    margin: float = 0.2
    learning_rate: float = 1e-4
    batch_size: int = 64
    epochs: float = 6.0
    min_steps: int = 30
    max_steps: int = 600

    strictness: float = DEFAULT_STRICTNESS  # an answer needs more trust than this

    def __post_init__(self) -> None:
        for name, value, low, high in [
            ("seed", self.seed, 0, MAX_SEED),
            ("number of variants", self.variants, 0, MAX_VARIANTS),
            ("strictness", self.strictness, 0, MAX_STRICTNESS),
            ("rate", self.rate, 0.01, 1),
        ]:
            if not low <= value <= high:
                raise TenshotError(f"The {name} is {value}; choose one from {low} to {high}.")
        if unknown := set(self.operations) - set(OPERATIONS):
            raise TenshotError(
                f"There is no operation “{min(unknown)}”; choose among {', '.join(OPERATIONS)}."
            )

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), operations=tuple(stored["operations"]))


PRESETS = {
    "fast": Recipe(),
    "accurate": Recipe(encoder="sentence-transformers/all-mpnet-base-v2", learning_rate=4e-5),
}


def make_recipe(preset: str = "fast", **changes: Any) -> Recipe:
    """A preset with some fields changed. A change of None keeps the preset's value."""
    if preset not in PRESETS:
        raise TenshotError(f"There is no preset “{preset}”; choose {' or '.join(PRESETS)}.")
    given = {name: value for name, value in changes.items() if value is not None}
    if "operations" in given:
        given["operations"] = tuple(given["operations"])
    return replace(PRESETS[preset], **given)
