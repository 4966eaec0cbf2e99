"""Split a message into the parts that may be its request."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.negation import is_negated, without_negation
from ..text.segments import MAX_WORDS, Segment, list_items

# These only save time, by leaving out what is plainly filler.
MIN_PRIOR, MIN_STRETCH_PRIOR, SHORT_STRETCH = 0.15, 0.3, 8


class Part(NamedTuple):
    """A segment of a message, or a stretch of several."""

    text: str
    start: int = 0
    words: int = 1
    request: float = 1.0  # how much it looks like a request, by the segmenter
    prior: float = 1.0  # the same, beside the message's likeliest segment
    segment: Segment | None = None  # None for a stretch
    is_cut: bool = True  # False for a message that has a single segment

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)

    @property
    def list_span(self) -> tuple[int, int] | None:
        """The start and end of the list in which it is an item, if it is one."""
        return self.segment.within if self.segment else None

    @property
    def declining(self) -> float:
        """How sure the segmenter is that it says “don't …”, or zero if it reads otherwise."""
        return self.segment.declining if self.segment and self.segment.affirmed else 0.0

    @property
    def affirmed(self) -> str | None:
        """The text without its negation, if it may decline something."""
        if self.segment and not self.segment.is_english and is_negated(self.text):
            return without_negation(self.text)  # the segmenter reads only English
        return self.segment.affirmed if self.segment else None


def parts_of(text: str, segments: Sequence[Segment]) -> list[Part]:
    """Return the parts that are worth encoding. A plain request has only itself."""
    segments = [item for segment in segments for item in list_items(text, segment)]
    if len(segments) < 2:
        return [Part(text, segment=segments[0] if segments else None, is_cut=False)]
    likeliest = max(1e-3, *(segment.request for segment in segments))

    def part(run: Sequence[Segment], start: int, end: int) -> Part:
        words = sum(segment.words for segment in run)
        request = sum(segment.request * segment.words for segment in run) / words
        segment = run[0] if len(run) == 1 else None
        return Part(text[start:end], start, words, request, request / likeliest, segment)

    least = MIN_PRIOR * max(segment.request for segment in segments)
    kept = [number for number, segment in enumerate(segments) if segment.request >= least]
    parts = [part([segments[n]], segments[n].start, segments[n].end) for n in kept]
    # One request may run over several segments.
    stretches, inner = [part(segments, 0, len(text))], segments[kept[0] : kept[-1] + 1]
    if 1 < len(inner) < len(segments):
        stretches.append(part(inner, inner[0].start, inner[-1].end))
    return parts + [
        stretch
        for stretch in stretches
        if stretch.words <= (MAX_WORDS if stretch.prior >= MIN_STRETCH_PRIOR else SHORT_STRETCH)
    ]
