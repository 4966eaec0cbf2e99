"""Which parts of a message to judge, and which of their answers to give."""

from collections.abc import Collection, Sequence
from math import inf, log, tanh
from statistics import fmean
from typing import NamedTuple

from ..examples.example import (
    GOAL_PER_INTENT,
    Example,
    first_of_each_intent,
    rows_by_intent,
)
from ..text.segments import MAX_WORDS, Segment, shipped_segmenter
from .prediction import Parts, Request

# These were chosen on the validation rows of benchmarks/messages.py.
MIN_REQUEST = 0.3  # priors are relative to the likeliest segment's `request`, or to this if more
MIN_PRIOR, MIN_WHOLE_PRIOR = 0.15, 0.3  # a less likely stretch is not worth encoding
CLEAR_REQUEST, CLEAR_WORDS = 0.9, 2  # without such a segment, a message may be all courtesy
SEPARATE_REQUEST = 0.5  # the least `request` of a further request
MAX_COURTESY = 0.5  # the most that a courtesy's examples have, on average
PRIOR_WEIGHT = 1.5
WHOLE_BONUS = 4.0  # in log odds, by which a part must beat a whole that has no filler
COURTESY_PENALTY = 4.0  # in log odds
MAX_TRUST = 0.999


class Candidate(NamedTuple):
    """A stretch of a message that may be its request."""

    text: str
    start: int = 0
    prior: float = 1.0  # how much it looks like a request, beside the message's likeliest part
    segment: Segment | None = None  # None if it spans several

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


class Verdict(NamedTuple):
    """What the model made of a candidate by itself."""

    intent: str
    confidence: float
    trust: float
    is_declined: bool


def candidates_of(text: str, segments: Sequence[Segment]) -> list[Candidate]:
    """The parts of a message that are worth encoding. A plain request has only itself."""
    if len(segments) < 2:
        return [Candidate(text, segment=segments[0] if segments else None)]
    likeliest = max(MIN_REQUEST, *(segment.request for segment in segments))
    parts = [one for one in segments if one.request >= MIN_PRIOR * likeliest]
    if not parts and sum(segment.words for segment in segments) <= MAX_WORDS:
        return [Candidate(text)]
    parts = parts or list(segments)
    found = [Candidate(text[s.start : s.end], s.start, s.request / likeliest, s) for s in parts]
    # One request may run over several segments, so stretches of them are judged too.
    inner = segments[segments.index(parts[0]) : segments.index(parts[-1]) + 1]
    stretches = [(segments, 0, len(text))]
    if 1 < len(inner) < len(segments):
        stretches.append((inner, inner[0].start, inner[-1].end))
    is_clear = any(one.request >= CLEAR_REQUEST and one.words >= CLEAR_WORDS for one in parts)
    for stretch, start, end in stretches:
        words = sum(one.words for one in stretch)
        prior = sum(one.request * one.words for one in stretch) / words / likeliest
        prior = prior if is_clear else 1.0
        if words <= MAX_WORDS and prior >= MIN_WHOLE_PRIOR:
            found.append(Candidate(text[start:end], start, prior))
    return found


def courtesy_intents(examples: Sequence[Example]) -> set[str]:
    """The intents, such as a greeting or a yes, whose examples ask for nothing."""
    sample = first_of_each_intent(examples, GOAL_PER_INTENT)
    found = shipped_segmenter().split([example.text for example in sample])
    asking = [max((one.request for one in own), default=0) for own in found]
    return {
        intent
        for intent, rows in rows_by_intent(example.intent for example in sample).items()
        if fmean(asking[row] for row in rows) < MAX_COURTESY
    }


def choose(
    candidates: Sequence[Candidate], verdicts: Sequence[Verdict], courtesies: Collection[str]
) -> tuple[int, float, Parts]:
    """Which candidate is the message's main request, the trust in it, and how the rest was read."""
    negated = [one.span for one in candidates if one.segment and one.segment.affirmed]
    if len(candidates) == 1:
        trust = 0.0 if verdicts[0].is_declined else verdicts[0].trust
        return 0, trust, Parts(candidates[0].span, (), negated)
    odds = _log_odds(candidates, verdicts, courtesies)
    if min(odds) == -inf and max(odds) <= 0:  # it declines something, and asks for nothing else
        main = max(range(len(odds)), key=lambda n: (odds[n] == -inf, verdicts[n].trust))
        return main, 0.0, Parts(candidates[main].span, (), negated)
    # With little filler, the whole tells the intent best; but a part may be surer of it.
    bonuses = (WHOLE_BONUS * one.prior**3 * (one.segment is None) for one in candidates)
    favoured = [own + bonus for own, bonus in zip(odds, bonuses, strict=True)]
    intent = verdicts[favoured.index(max(favoured))].intent
    by_trust = sorted(range(len(odds)), key=lambda n: -odds[n])
    main = next(n for n in by_trust if verdicts[n].intent == intent)
    separate: dict[str, int] = {}  # the most trusted segment that asks for each intent
    for n in by_trust:
        segment = candidates[n].segment
        if segment and segment.request >= SEPARATE_REQUEST and verdicts[n].intent not in courtesies:
            separate.setdefault(verdicts[n].intent, n)
    further = [n for name, n in separate.items() if name != intent]
    # If the whole reads as none of its parts, they are the details of one request.
    if further and odds[further[0]] > 0 and intent in separate and odds[separate[intent]] > 0:
        main = separate[intent]
    else:
        further = []
    trusts = [(1 + tanh(one / 2)) / 2 for one in odds]  # the logistic function
    also = [
        Request(
            verdicts[n].intent,
            verdicts[n].confidence,
            candidates[n].text,
            trusts[n],
            candidates[n].start,
        )
        for n in sorted(further)
    ]
    return main, trusts[main], Parts(candidates[main].span, also, negated)


def _log_odds(
    candidates: Sequence[Candidate], verdicts: Sequence[Verdict], courtesies: Collection[str]
) -> list[float]:
    """That each candidate is a request of its intent, allowing for the rest of the message."""
    declined = {verdict.intent for verdict in verdicts if verdict.is_declined}
    odds = []
    for candidate, verdict in zip(candidates, verdicts, strict=True):
        if verdict.is_declined or (candidate.segment is None and verdict.intent in declined):
            odds.append(-inf)
            continue
        trust = min(max(verdict.trust, 1 - MAX_TRUST), MAX_TRUST)
        yields = verdict.intent in courtesies and candidate.prior < 1
        odds.append(
            log(trust / (1 - trust))
            + PRIOR_WEIGHT * log(candidate.prior)
            - COURTESY_PENALTY * yields
        )
    return odds
