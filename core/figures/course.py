"""Write all the lessons as one web page, which holds every result and loads nothing."""

import re
from collections.abc import Mapping
from html import escape

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from ..assets import ASSETS
from ..lab.lessons import LESSONS, LessonResult
from .lessons import (
    PREDICT_FIRST,
    RIGHT_GUESS,
    WRONG_GUESS,
    evidence_html,
    finding_html,
    lesson_figure,
)
from .sentences import web_page
from .style import Colours

BODY = """
<nav><p><b>Tenshot lessons</b><br><span class="faint">On “{title}”</span></p>{links}</nav>
<main>{lessons}</main>
<script>{plotly}</script>
<script>{script}</script>
"""
LESSON = """<section id="{name}" hidden>
<h1>{question}</h1>
<p>{introduction}</p>
<fieldset class="guesses"><legend><b>{prediction}</b></legend>{guesses}</fieldset>
<p class="faint before">{hint}</p>
<div class="after" hidden>
<fieldset class="choices"><legend>{control}</legend>{choices}</fieldset>
{results}
{following}
</div>
</section>"""
RESULT = """<article data-answer="{answer}" hidden>
<p class="right">{right}</p><p class="wrong">{wrong}</p>{finding}
<div class="figure"></div>{evidence}
<script type="application/json">{figure}</script>
</article>"""


def course_html(
    title: str, results: Mapping[tuple[str, str], LessonResult], colours: Colours
) -> bytes:
    """Return the page. `results` has one for each lesson's name and choice."""
    links, sections, names = [], [], list(LESSONS)
    for number, (name, lesson) in enumerate(LESSONS.items(), 1):
        links.append(f'<a href="#{name}">{number}<span>. {lesson.question}</span></a>')
        following = (f'<a class="next" href="#{other}">Next lesson</a>' for other in names[number:])
        section = LESSON.format(
            name=name,
            question=lesson.question,
            introduction=re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", lesson.introduction),
            prediction=lesson.prediction,
            guesses=_options(f"{name}-guess", lesson.guesses, None),
            hint=PREDICT_FIRST,
            control=lesson.control,
            choices=_options(f"{name}-choice", tuple(lesson.choices), 0),
            results="".join(_result(results[name, choice], colours) for choice in lesson.choices),
            following=next(following, ""),
        )
        sections.append(section)
    body = BODY.format(
        title=escape(title),
        links="".join(links),
        lessons="\n".join(sections),
        plotly=get_plotlyjs(),
        script=(ASSETS / "course.js").read_text(encoding="utf-8"),
    )
    allowed = "; img-src data:; script-src 'unsafe-inline'"
    return web_page(f"Tenshot lessons: {title}", body, ["text.css", "course.css"], allowed)


def _result(result: LessonResult, colours: Colours) -> str:
    wide, narrow = (lesson_figure(result, colours, is_narrow=flag) for flag in (False, True))
    figure = wide.update_layout(template={}).to_dict()
    figure["narrow"] = narrow.update_layout(template={}).layout
    return RESULT.format(
        answer=escape(result.answer),
        right=RIGHT_GUESS,
        wrong=WRONG_GUESS,
        finding=finding_html(result),
        evidence=evidence_html(result, colours),
        figure=to_json_plotly(figure),  # which escapes the signs that could end a script
    )


def _options(name: str, labels: tuple[str, ...], checked: int | None) -> str:
    return "".join(
        f'<label><input type="radio" name="{name}" value="{label}" '
        f"{'checked' * (number == checked)}>{label}</label>"
        for number, label in enumerate(labels)
    )
