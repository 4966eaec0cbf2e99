"""Time a label, which changes the model and gives the next question, beside a training."""

from itertools import product
from statistics import median
from time import perf_counter

from core import LabellingSession, read_examples, train

from .models import data_parser


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    print("| Examples | Labels | Log | A label, ms | A training takes this many times as long |")
    print("|---|---|---|---|---|")
    for name, label_count, log_size in (("clinc_banking", 100, 1000), ("clinc150", 2000, 100_000)):
        examples = read_examples(data / name / "train_10.csv")
        rows = read_examples(data / name / "test.csv")[::2]
        traffic = [(row.text, row.intent) for row in rows[:label_count]]
        endings = product(("", "please", "today", "for me", "now", "thanks", "ok"), repeat=2)
        log = {f"{row.text} {' '.join(end)}".strip(): row.intent for end in endings for row in rows}
        messages = list(log)[:log_size]
        start = perf_counter()
        classifier = train(examples, traffic=traffic)
        training = perf_counter() - start
        session = LabellingSession(classifier, messages, keep_details=True)
        text, seconds = session.next_message(), []
        for _ in range(15):
            start = perf_counter()
            session.answer(text, log[text])
            text = session.next_message()
            seconds.append(perf_counter() - start)
        sizes = f"{len(examples):,} | {len(traffic):,} | {len(messages):,}"
        print(f"| {sizes} | {1000 * median(seconds):.0f} | {training / median(seconds):.0f} |")


if __name__ == "__main__":
    main()
