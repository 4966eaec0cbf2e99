"""Tell the user what a written file lacks, what had to change, and what is left to do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..platforms.rules import one_line

CASES_SHOWN = 5


class Notes:
    """Collects sentences, each of which is given once with its first few cases."""

    def __init__(self, shown: int = CASES_SHOWN) -> None:
        self._shown = shown
        self._cases: dict[str, list[str]] = defaultdict(list)

    def add(self, sentence: str, *cases: str) -> None:
        """Add a sentence. One without a full stop leads into its cases, and needs at least one."""
        if cases or sentence.endswith("."):
            self._cases[sentence] += cases

    def add_phrases(self, lead_in: str, phrases: Sequence[str], shown: int = 0) -> None:
        """Add a sentence whose cases are phrases that have their quotes already."""
        if phrases:
            self.add(f"{lead_in}: {_first_few(phrases, shown or self._shown)}.")

    def add_left_out(self, platform: str, what: str, count: int) -> None:
        if count:
            how_many = f"{count:,} {'is' if count == 1 else 'are'}"
            self.add(f"The {platform} file has no place for {what}, so {how_many} left out.")

    @property
    def sentences(self) -> list[str]:
        return [
            f"{sentence}: {quote_all(cases, self._shown)}." if cases else sentence
            for sentence, cases in self._cases.items()
        ]


def quote(text: str) -> str:
    """Return the start of a user's text in curly quotes, which the text itself cannot close."""
    line = one_line(text[:200]).replace("”", '"')
    return f"“{line}”" if len(line) <= 60 else f"“{line[:59]}…”"


def quote_all(texts: Iterable[str], shown: int = CASES_SHOWN) -> str:
    """Return the first few distinct texts in quotes, and a count of the rest."""
    return _first_few([quote(text) for text in dict.fromkeys(texts)], shown)


def _first_few(phrases: Sequence[str], shown: int) -> str:
    more = f" and {len(phrases) - shown:,} more" if len(phrases) > shown else ""
    return ", ".join(phrases[:shown]) + more
