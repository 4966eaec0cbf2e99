"""fastText's training lines: `__label__parking where can I park`."""

import re

from ..decoding import lines_of
from ..reading import Reading
from .plausible import leave_out

LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?")


def is_fasttext(text: str) -> bool:
    """Most lines have a label. Where a comma or a tab sets it apart, a header makes it a table."""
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
        leave_out(reading, several.__contains__)
    return reading
