"""Leave the rows that hold several requests out of the examples."""

from ..reading import Reading


def leave_out_two_requests(reading: Reading) -> None:
    """Leave out `a|b` where `a` and `b` are intents too. Otherwise it is a name with a bar."""
    names = {intent for _, intent in [*reading.rows, *reading.descriptions]} - {""}
    barred = {row.intent for row in reading.rows if "|" in row.intent}
    leave_out(reading, {label for label in barred if names >= {*map(str.strip, label.split("|"))}})


def leave_out(reading: Reading, labels: set[str]) -> None:
    if not labels:
        return
    rows = list(zip(reading.rows, reading.languages, strict=True))
    reading.rows = [row for row, _ in rows if row.intent not in labels]
    reading.languages = [language for row, language in rows if row.intent not in labels]
    kept = {row.text for row in reading.rows}
    reading.spans = {text: spans for text, spans in reading.spans.items() if text in kept}
    reading.replies = {name: text for name, text in reading.replies.items() if name not in labels}
    reading.descriptions = [row for row in reading.descriptions if row.intent not in labels]
    reason = "It holds several requests, so it belongs in a test set."
    for (text, label), _ in rows:
        if label in labels:
            reading.skip(f"Label “{label[:80]}”", text, reason)
    reading.note(
        f"Rows with several intents, such as “{min(labels)[:80]}”, were left out; "
        "add them to a test set instead."
    )
