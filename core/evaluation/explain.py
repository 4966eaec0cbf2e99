"""Find which words drove an answer."""

from ..model.classifier import Classifier
from ..model.prediction import Influence

MAX_WORDS = 60


def explain(classifier: Classifier, text: str, intent: str) -> list[Influence]:
    """Leave each word out in turn, and see how far the intent's score falls."""
    words = text.split()[:MAX_WORDS]
    shortened = [" ".join(words[:n] + words[n + 1 :]) for n in range(len(words))]
    scores = classifier.scores([" ".join(words), *shortened])
    whole, *others = scores[:, classifier.intents.index(intent)]
    falls = [float(whole - other) for other in others]
    largest = max([0.02, *map(abs, falls)])  # a floor, so that noise is not blown up
    return [Influence(word, fall / largest) for word, fall in zip(words, falls, strict=True)]
