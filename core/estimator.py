"""Offer Tenshot as a scikit-learn classifier of raw texts."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from .api import load, train
from .examples.example import OUT_OF_SCOPE
from .recipe import DEFAULT_STRICTNESS


class IntentClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`settings` are any others that `train` takes. The trained classifier is `model_`."""

    def __init__(
        self,
        preset: str = "fast",
        *,
        encoder: str | None = None,
        seed: int = 0,
        strictness: float = DEFAULT_STRICTNESS,
        device: str = "auto",
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.preset = preset
        self.encoder = encoder
        self.seed = seed
        self.strictness = strictness
        self.device = device
        self.settings = settings

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803
        texts, labels = _texts(X), column_or_1d(y)
        check_consistent_length(texts, labels)
        check_classification_targets(labels.tolist())  # it refuses an array of number objects
        self.classes_ = np.unique(labels)
        settings = self.get_params()
        settings |= settings.pop("settings") or {}
        self.model_ = train(zip(texts, map(str, labels), strict=True), **settings)
        return self

    def predict(self, X: Any) -> np.ndarray:  # noqa: N803
        """Return the likeliest class. It refuses only if `out_of_scope` is one of the classes."""
        check_is_fitted(self)
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> np.ndarray:  # noqa: N803
        """Return confidences that sum to 1. Any `out_of_scope` class gets all of a refusal."""
        check_is_fitted(self)
        answers = self.model_.predict(_texts(X))
        # Even a text that is certainly off topic has a likeliest class.
        confidences = np.array([answer.confidences for answer in answers]) + 1e-12
        column = {str(label): number for number, label in enumerate(self.classes_)}
        shares = np.zeros((len(answers), len(column)))
        known = [n for n, intent in enumerate(self.model_.intents) if intent in column]
        shares[:, [column[self.model_.intents[n]] for n in known]] = confidences[:, known]
        if OUT_OF_SCOPE in column:
            refused = [answer.intent is None for answer in answers]
            shares[refused] = np.eye(len(column))[column[OUT_OF_SCOPE]]
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def __getstate__(self) -> dict[str, Any]:
        """Return the state with the model as its saved files, which suit any device."""
        state = dict(super().__getstate__())
        if "model_" in state:
            with TemporaryDirectory() as folder:
                self.model_.save(folder)
                state["model_"] = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "model_" in state:
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                for name, content in state["model_"].items():
                    Path(folder, name).write_bytes(content)
                self.model_ = load(folder, self.device)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(source: Any) -> list[str]:
    texts = column_or_1d(np.asarray(source, dtype=object)).tolist()
    if not texts or not all(isinstance(text, str) for text in texts):
        raise ValueError("X is empty or holds something that is not a text; give a string per row.")
    return list(texts)
