"""Compare a prompted language model with Tenshot, given the same examples, on the same messages."""

from random import Random
from statistics import fmean
from time import perf_counter

from core import OUT_OF_SCOPE
from core.drafting.classifying import classify
from core.drafting.connection import connect
from core.evaluation.scores import is_handled
from core.evaluation.statistics import interval
from core.progress import silent
from core.recipe import Recipe

from .bots import bots
from .models import data_parser, trained


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("url", help="an OpenAI-compatible address, to which the messages are sent")
    parser.add_argument("model")
    parser.add_argument("--bot", default="clinc_banking")
    parser.add_argument("--messages", type=int, default=60)
    options = parser.parse_args()
    bot = {bot.name: bot for bot in bots(options.data, "test")}[options.bot]
    rows = Random(0).sample(bot.traffic, options.messages)
    texts, warm_up = [row.text for row in rows], bot.examples[0].text
    connection = connect(options.url, options.model)

    def show(name: str, handled: list[bool], seconds: float) -> None:
        low, high = interval(fmean(handled), len(rows))
        right = [row.intent for row, is_right in zip(rows, handled, strict=True) if is_right]
        refused = right.count(OUT_OF_SCOPE)
        print(
            f"{name}: handled {fmean(handled):.1%} ({low:.0%} to {high:.0%}); "
            f"{len(right) - refused} right intents, {refused} right refusals; "
            f"{seconds / len(set(texts)):.3f} s per message"
        )

    print(f"{len(rows)} messages, {sum(row.intent == OUT_OF_SCOPE for row in rows)} off topic")
    model = trained(bot.examples, Recipe(), options.keep)[0]
    model.predict([warm_up])
    started = perf_counter()
    answers = {text: model.predict([text])[0] for text in dict.fromkeys(texts)}
    seconds = perf_counter() - started
    show("Tenshot", [is_handled(intent, answers[text]) for text, intent in rows], seconds)

    # A running bot has the prefix in its server's cache, so the first request is timed apart.
    first = classify([warm_up], bot.examples, [], connection, silent)
    intents, seconds, problem = classify(texts, bot.examples, [], connection, silent)
    if problem:
        raise SystemExit(problem)
    show(options.model, [intents[text] == intent for text, intent in rows], seconds)
    unread = list(intents.values()).count("")
    print(f"{unread} answers named no intent; the first request took {first.seconds:.1f} s")


if __name__ == "__main__":
    main()
