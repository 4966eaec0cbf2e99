"""Give one trained model many sets of labels, without reading any message twice."""

from collections.abc import Iterable, Sequence
from threading import RLock

from ..model.classifier import Classifier
from ..model.scorer import Scored
from ..model.traffic import Label
from ..progress import Report, silent

KEPT_FITS = 32  # enough for the points of a learning curve


class LabelFitter:
    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._rows: dict[str, int] = {}  # of `_scored`, by text
        self._scored = classifier.scorer.score([])
        self._fits: dict[tuple[Label, ...], Classifier] = {}
        self._lock = RLock()

    def read(self, texts: Iterable[str], report: Report = silent) -> Scored:
        """Return each message's main request, which no label changes."""
        listed = list(texts)
        with self._lock:
            if new := [text for text in dict.fromkeys(listed) if text not in self._rows]:
                scored = self.classifier.read_main(new, report, "Reading the messages")
                self._scored = Scored.joined([self._scored, scored])
                self._rows |= {text: row for row, text in enumerate(new, len(self._rows))}
            return self._scored.take([self._rows[text] for text in listed])

    def fit(self, labels: Sequence[Label], report: Report = silent) -> Classifier:
        """Return the model that has learned from these labels in place of any earlier ones."""
        key = tuple(labels)
        with self._lock:
            if (model := self._fits.pop(key, None)) is None:
                scored = self.read((label.text for label in labels), report)
                model = self.classifier.with_labels(labels, scored=scored)
            self._fits[key] = model  # now the most recent
            for old in list(self._fits)[:-KEPT_FITS]:
                del self._fits[old]
        return model
