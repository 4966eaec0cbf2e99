"""Tag the roles in an English request, and join them into a pseudo intent name (Sung et al. 2023)."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import torch

from ..errors import TenshotError
from ..model.tokens import PADDING
from ..progress import Progress, Report, silent
from ..recipe import Recipe
from .adapters import find_adapter, merge_adapter
from .device import beside, using
from .encoder import Encoder, load_encoder

ROLES = ("Action", "Argument", "Request", "Query", "Slot", "Problem")
NAMING_ROLES = ("Action", "Argument", "Query")  # a text with none of these has no name
TAGS = ("O", *(f"{position}-{role}" for role in ROLES for position in "BI"))
TEXTS_PER_BATCH = 128


class RoleSpan(NamedTuple):
    role: str
    start: int
    end: int  # exclusive


class TaggedWord(NamedTuple):
    token: int  # its first, counted through all the texts
    start: int
    end: int


class RoleTagger:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.output = torch.nn.Linear(encoder.config["hidden_size"], len(TAGS))
        with using(encoder.device.name):
            self.output.to(encoder.device.name)

    @classmethod
    def shipped(cls, device: str = "auto", report: Report = silent) -> Self:
        tagger = cls(load_encoder(Recipe.encoder, device, report, intent_aware=False))
        with using(tagger.encoder.device.name):
            if (adapter := find_adapter(tagger.encoder.network, "roles")) is None:
                raise TenshotError(f"“{Recipe.encoder}” is damaged; delete its download.")
            tagger.output.load_state_dict(merge_adapter(tagger.encoder.network, adapter))
        return tagger

    def score_words(self, texts: Sequence[str]) -> tuple[list[list[TaggedWord]], torch.Tensor]:
        """Return each text's words, and a score for each tag of each word: (all words, TAGS)."""
        encodings: list[Any] = self.encoder.tokens.tokenizer.encode_batch(list(texts))
        words, offset = [], 0
        for encoding in encodings:
            numbers = dict.fromkeys(number for number in encoding.word_ids if number is not None)
            places = ((encoding.word_to_tokens(n)[0], encoding.word_to_chars(n)) for n in numbers)
            words.append([TaggedWord(offset + token, *characters) for token, characters in places])
            offset += len(encoding.ids)
        layout = self.encoder.tokens.lay_out([encoding.ids for encoding in encodings])
        [states], owners = self.encoder.token_states(self.encoder.on_device(layout)), layout.owners
        slots = owners.argsort(axis=None, kind="stable")[(owners == PADDING).sum() :]  # by text
        first_tokens = slots[[word.token for text_words in words for word in text_words]]
        return words, self.output(states[beside(states, first_tokens)])

    def spans(self, texts: Sequence[str], report: Report = silent) -> list[list[RoleSpan]]:
        found = []
        for start in range(0, len(texts), TEXTS_PER_BATCH):
            report(Progress("Tagging roles", start, len(texts)))
            with using(self.encoder.device.name), torch.inference_mode():
                words, scores = self.score_words(texts[start : start + TEXTS_PER_BATCH])
                tags = iter(scores.argmax(dim=1).tolist())
            found += [_joined_spans([(word, TAGS[next(tags)]) for word in row]) for row in words]
        return found


def pseudo_name(text: str, spans: Sequence[RoleSpan]) -> str | None:
    if not any(span.role in NAMING_ROLES for span in spans):
        return None
    return " ".join(text[start:end] for _, start, end in spans).lower()


def _joined_spans(tagged: Sequence[tuple[TaggedWord, str]]) -> list[RoleSpan]:
    spans: list[RoleSpan] = []
    previous = ""
    for word, tag in tagged:
        position, _, role = tag.partition("-")
        if position == "I" and role == previous:
            spans[-1] = spans[-1]._replace(end=word.end)
        elif role:
            spans.append(RoleSpan(role, word.start, word.end))
        previous = role
    return spans
