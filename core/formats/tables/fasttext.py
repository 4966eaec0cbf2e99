"""Read fastText's training lines, such as `__label__parking where can I park`."""

import re

from ..decoding import lines_of
from ..reading import Reading
from .two_requests import leave_out

LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?")


def is_fasttext(text: str) -> bool:
    """Return whether most lines have a label, and no header makes the text a table."""
    lines = [line for line in text[:20_000].splitlines()[:50] if line.strip()]
    labelled = [bool(LABEL.search(line)) for line in lines]
    return 2 * sum(labelled) > len(lines) and (labelled[0] or not re.search("[,\t]", lines[0]))


def read_fasttext(text: str, is_for_training: bool) -> Reading:
    reading, several = Reading("fastText"), set()
    for number, line in enumerate(lines_of(text), 1):
        labels = dict.fromkeys(LABEL.findall(line))
        reading.add(f"Line {number}", LABEL.sub("", line), "|".join(labels))
        if len(labels) > 1:
            several.add("|".join(labels))
    if is_for_training:
        leave_out(reading, several & {row.intent for row in reading.rows})
    return reading
