"""Describe a classifier on one HTML page, which has no script and loads nothing."""

from collections import Counter
from html import escape

from ..evaluation.gaps import Gap
from ..evaluation.measurement import EXAMPLES, Measurement
from ..evaluation.scores import is_handled
from ..examples.example import OUT_OF_SCOPE, rows_by_intent
from ..ship.card import flattery
from .report_contents import ReportContents
from .report_map import map_svg
from .sentences import markup_table, web_page
from .style import GREY, Colours

CONFUSIONS, GAP_ITEMS, QUOTES, QUOTE_LENGTH = 8, 12, 3, 160
BODY = """
<header>
<p class="faint">Intent classifier · {version}, trained on {day.day} {day:%B %Y}</p>
<h1>{title}</h1>
<p class="lead">It sorts a message into one of {intents:,} intents, the request behind the words, or
refuses it as off topic. It learned from {learned}.</p>
{notice}
</header>
{sections}
<footer class="faint">Made with Tenshot.</footer>
"""
OUTDATED = (
    "The examples have changed since this model was trained, and it does not know the changes."
)


def report_html(contents: ReportContents, colours: Colours) -> bytes:
    sections = {
        "How good it is": _score(contents.measurement),
        "The worst confusions": _confusions(contents, colours),
        "What is missing": "".join(map(_gap, contents.gaps())),
        "The map": '<p class="faint">Each dot is an example, after training. Similar meanings sit '
        "together, and intents that touch are easier to confuse.</p>"
        + map_svg(contents.map.examples, contents.map.positions[-1], colours),
        "The intents": _intents(contents, colours),
    }
    count, labels = len(contents.examples), contents.labels
    body = BODY.format(
        title=escape(contents.title),
        version=escape(contents.version),
        day=contents.trained,
        intents=len(contents.intents),
        learned=(f"{count:,} example{'s' * (count > 1)}" if count else "their names")
        + f" and {labels:,} labelled real message{'s' * (labels > 1)}" * bool(labels),
        notice=f'<p class="notice">{OUTDATED}</p>' * contents.is_outdated,
        sections="\n".join(
            f"<section><h2>{title}</h2>{html}</section>" for title, html in sections.items() if html
        ),
    )
    return web_page(f"{contents.title}: intent classifier", body, ["report.css"])


def _score(measured: Measurement | None) -> str:
    if measured is None:
        return '<p class="notice">Its quality has not been measured yet.</p>'
    (handled, low, high), shares = measured.handled, measured.outcomes
    source = (
        f"This is only an estimate, from {measured.rows}. Real traffic is usually harder."
        if measured.source == EXAMPLES
        else f"Measured on {measured.rows}, each answered without the help of its label."
    )
    tiles = "".join(
        f"<div><b>{count}</b>of 100 {name}<small>probably {shares[name].range_of_hundred}</small></div>"
        for name, count in measured.per_hundred.items()
    )
    notice = f'<p class="notice">{flattery(measured.model_written, len(measured.labelled))}</p>'
    return (
        f'<div class="tiles"><div class="main"><b>{handled:.1%}</b>Handled right'
        f"<small>probably {100 * low:.0f} to {high:.0%}</small></div>{tiles}</div>"
        "<p>A message is handled right if its intent comes first or, when off topic, it is handed "
        f"over. {source}</p>"
    ) + notice * bool(measured.model_written)


def _confusions(contents: ReportContents, colours: Colours) -> str:
    if not contents.confusions:
        return "<p>None was found.</p>" if contents.measurement else ""
    rows = [
        [
            _intent(expected, colours, "Off topic"),
            _intent(answer, colours, "Refused"),
            f"{len(texts):,}",
            _quote(min(texts, key=lambda text: abs(len(text) - 50))),
        ]
        for expected, answer, texts in contents.confusions[:CONFUSIONS]
    ]
    rest = sum(len(confusion.texts) for confusion in contents.confusions[CONFUSIONS:])
    table = markup_table("confusions", ["Should be", "Answered as", "Times", "For example"], rows)
    return table + f'<p class="faint">Other mistakes: {rest:,}.</p>' * bool(rest)


def _gap(gap: Gap) -> str:
    items = [
        f'<li><bdi>{escape(name)}</bdi> <span class="faint">{escape(_cut(remark))}</span></li>'
        for name, remark in gap.items[:GAP_ITEMS]
    ]
    if more := len(gap.items[GAP_ITEMS:]):
        items.append(f'<li class="faint">and {more:,} more</li>')
    listed = f"<ul>{''.join(items)}</ul>" if items else ""
    return f'<div class="gap"><h3>{gap.title}</h3><div><p>{gap.explanation}</p>{listed}</div></div>'


def _intents(contents: ReportContents, colours: Colours) -> str:
    asked, right = Counter[str](), Counter[str]()
    if measured := contents.measurement:
        for (_, label), answer in measured.labelled.items():
            asked[label] += 1
            right[label] += is_handled(label, answer)
    positions, rows = rows_by_intent(intent for _, intent in contents.examples), []
    has_refusal = OUT_OF_SCOPE in (*positions, *contents.replies)
    for name in [*contents.intents, *[OUT_OF_SCOPE] * has_refusal]:
        numbers = positions.get(name, [])
        facts = [f"{len(numbers):,} example{'s' * (len(numbers) != 1)}"] * bool(numbers)
        facts += [f"{right[name]:,} of {asked[name]:,} right"] * bool(asked[name])
        cells = [
            f"{_intent(name, colours, 'Off topic')}<small>{' · '.join(facts)}</small>",
            "".join(_quote(contents.examples[row].text) for row in numbers[:QUOTES]),
            f'<p class="reply" dir="auto">{escape(contents.replies.get(name, ""))}</p>',
        ]
        rows.append(cells if contents.replies else cells[:2])
    headings = ["Intent", "People say", *["It replies"] * bool(contents.replies)]
    drafted = contents.model_written_replies
    note = f'<p class="faint">Model-written replies: {drafted:,}.</p>' * bool(drafted)
    return markup_table("intents", headings, rows) + note


def _intent(name: str, colours: Colours, if_out_of_scope: str) -> str:
    shown = escape(name).replace("_", "_<wbr>")
    shown = f"<i>{if_out_of_scope}</i>" if name == OUT_OF_SCOPE else f"<bdi>{shown}</bdi>"
    return f'<span class="intent" style="--colour:{colours.get(name, GREY)}">{shown}</span>'


def _quote(text: str) -> str:
    return f'<q dir="auto">{escape(_cut(text))}</q>'


def _cut(text: str) -> str:
    return text if len(text) <= QUOTE_LENGTH else f"{text[: QUOTE_LENGTH - 1]}…"
