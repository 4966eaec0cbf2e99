"""Compose training messages from requests, declined requests and filler, keeping each part's role."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from core.text.segments import DECLINED, FILLER, REQUEST

FOLDER = Path(__file__).parent / "messages"
CONNECTORS = (
    *["and"] * 8,
    *("and then", "and also", "also", "then", "plus", "oh and", "and after that", "after that"),
    *("as well as that", "secondly", "another thing", "one more thing", "and one more thing"),
    *("and while you're at it", "by the way", "btw", "in addition", "and finally", "next", "&"),
)
CONTRASTS = ("just", "but", "instead", "actually", "only", "rather", "so", "so just")
NOES = ("no", "no", "no", "no no", "nope", "nah", "no sorry", "no thanks", "no wait", "oh no")
AFFIRMERS = (
    "I need you to",
    "I want you to",
    "I'd like you to",
    "you have to",
    "I asked you to",
    "do",
)
NEGATORS = (
    *["don't", "do not", "dont"] * 3,
    *("no need to", "never", "you don't have to", "I don't want you to", "I didn't ask you to"),
    *("there's no need to", "I don't want to", "I don't need to", "I'm not asking you to"),
)


class Part(NamedTuple):
    text: str  # in a declined one, [brackets] mark the negation
    role: int


def read_lines(name: str) -> list[str]:
    lines = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line.strip()]


class Composer:
    def __init__(
        self, requests: list[list[str]], random: Random, replies: Sequence[str] = ()
    ) -> None:
        """Draw from each pool of `requests` equally often, and use `replies` as more filler."""
        self._random, self._requests = random, requests
        names = "openers", "closers", "signatures", "stories", "declined", "several_requests"
        self._lines = {name: read_lines(name) for name in names}
        self._lines["replies"] = list(replies) or self._lines["openers"]
        found = (
            re.search(r"(?i)\[(?:don'?t|do not|no need to)\] (\w+)", line)
            for line in self._lines["declined"]
        )
        verbs = {match[1].lower() for match in found if match} - {
            "want",
            "need",
            "even",
            "you",
            "really",
        }
        self._commands = [t for pool in requests for t in pool if t.split()[0].lower() in verbs]
        self._wishes = [
            t for pool in requests for t in pool if re.match(r"(?i)i (want|need|wish) ", t)
        ]

    def lines(self) -> list[str]:
        """Return every model-written line that it draws from."""
        return [line for lines in self._lines.values() for line in lines]

    def message(self) -> list[Part]:
        kind = self._random.choices(
            ["one", "several", "declined", "instead", "filler"], [52, 18, 14, 6, 10]
        )[0]
        if kind == "filler":
            return self.wrap(
                [
                    self._filler(
                        self._random.choice(["openers", "closers", "stories", "replies", "replies"])
                    )
                ],
                0.3,
            )
        if kind == "one":  # a “no” before a request answers the bot, and does not negate it
            refusal = [Part(self._random.choice(NOES), FILLER)] * (self._random.random() < 0.05)
            parts = [*refusal, self._request()]
        elif kind == "several":
            parts = self._several()
        elif kind == "declined":
            parts = [self._declined()]
        else:
            contrast = [Part(self._random.choice(CONTRASTS), FILLER)] * (
                self._random.random() < 0.4
            )
            parts = [self._declined(), *contrast, self._request()]
            parts = parts if contrast or self._random.random() < 0.7 else parts[::-1]
        return self.wrap(parts, self._random.choice([0, 0, 0, 0.5, 1, 1]))

    def wrapped(self, request: str) -> str:
        return " ".join(
            part.text for part in self.punctuated(self.wrap([Part(request, REQUEST)], 0.6))
        )

    def negation(self) -> tuple[str, str]:
        """Return a declined request, and the same without its negation."""
        text = self._declined().text
        return re.sub(r"[\[\]]", "", text), re.sub(r"\[.*?\]", "", text)

    def wrap(self, parts: list[Part], amount: float) -> list[Part]:
        """Put filler around the parts; `amount` scales the chance of each piece."""

        def some(*chances: tuple[str, float]) -> list[Part]:
            return [self._filler(name) for name, p in chances if self._random.random() < p * amount]

        before = some(
            ("replies", 0.15),
            ("openers", 0.6),
            ("openers", 0.15),
            ("stories", 0.5),
            ("stories", 0.2),
            ("openers", 0.2),
        )
        return [
            *before,
            *parts,
            *some(("stories", 0.3), ("closers", 0.6), ("closers", 0.15), ("signatures", 0.3)),
        ]

    def punctuated(self, parts: list[Part]) -> list[Part]:
        """Punctuate the parts as people type: with sentences, with commas, or with neither."""
        style = self._random.random()
        if style < 0.3:
            return [Part(re.sub(r"[^\w\s'’\[\]]|\n", " ", text), role) for text, role in parts]
        marks = (
            [".", ".", ",", "\n", ".\n", "", "", " -", "..."]
            if style < 0.75
            else [",", ",", "", "."]
        )
        marked = []
        for text, role in parts:
            if self._random.random() < 0.3:
                text = text.rstrip(".?!,")
            if text[-1:].isalnum() and text not in (*CONNECTORS, *CONTRASTS):
                text += self._random.choice(marks)
            marked.append(Part(text, role))
        return marked

    def _request(self) -> Part:
        if self._random.random() < 0.03:  # the words around a negation, without one
            return Part(
                f"{self._random.choice(AFFIRMERS)} {self._random.choice(self._commands)}", REQUEST
            )
        return Part(self._random.choice(self._random.choice(self._requests)), REQUEST)

    def _several(self) -> list[Part]:
        if self._random.random() < 0.15:
            texts = self._random.choice(self._lines["several_requests"]).split(" | ")
            joins = r"(?i)^((?:(?:oh|and|also|then|plus)\b,? )*)(.*)"
            pairs = (re.findall(joins, text)[0] for text in texts)
            return [
                Part(*p) for join, text in pairs for p in [(join, FILLER), (text, REQUEST)] if p[0]
            ]
        parts = [self._request()]
        for _ in range(self._random.choice([1, 1, 2])):
            if self._random.random() < 0.7:
                parts[-1] = parts[-1]._replace(
                    text=parts[-1].text.rstrip(self._random.choice(["", ".?"]))
                )
                parts.append(Part(self._random.choice(CONNECTORS), FILLER))
            elif parts[-1].text[-1].isalnum():
                parts[-1] = parts[-1]._replace(text=parts[-1].text + self._random.choice(",,.?"))
            parts.append(self._request())
        return parts

    def _declined(self) -> Part:
        random, luck = self._random, self._random.random()
        if luck < 0.15:
            opening = random.choice(["", "", "please "])
            text = f"{opening}[{random.choice(NEGATORS)}] {random.choice(self._commands)}"
        elif luck < 0.22:
            text = f"I [{random.choice([*NEGATORS[:3], 'no longer'])}] {random.choice(self._wishes)[2:]}"
        else:
            text = random.choice(self._lines["declined"])
        return Part(text, DECLINED)

    def _filler(self, name: str) -> Part:
        def stand_in(placeholder: re.Match[str]) -> str:
            word = "".join(self._random.choices(ascii_lowercase, k=self._random.randint(4, 7)))
            number = str(self._random.randrange(10 ** self._random.randint(2, 9)))
            return {
                "phone": number,
                "number": number,
                "date": "3 may",
                "email": f"{word}@example.com",
            }.get(placeholder[1], word)

        return Part(re.sub(r"\{(\w+)\}", stand_in, self._random.choice(self._lines[name])), FILLER)
