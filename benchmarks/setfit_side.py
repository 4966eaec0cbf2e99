"""Train SetFit with its defaults. Runs in SetFit's own environment, started by versus_setfit."""

import json
import sys
from statistics import median
from time import perf_counter

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments


def main() -> None:
    job = json.load(sys.stdin)
    model = SetFitModel.from_pretrained(job["encoder"])
    rows = Dataset.from_dict({"text": job["texts"], "label": job["intents"]})
    trainer = Trainer(model, TrainingArguments(max_steps=job["max_steps"]), train_dataset=rows)
    started = perf_counter()
    trainer.train()
    trained = perf_counter()
    model.predict(job["batch"])
    rate = len(job["batch"]) / (perf_counter() - trained)
    singles = []
    for text in job["singles"]:
        asked = perf_counter()
        model.predict([text])
        singles.append(perf_counter() - asked)
    answers = [str(intent) for intent in model.predict(job["test"])]
    print("\n" + json.dumps([trained - started, rate, median(singles), answers]))


if __name__ == "__main__":
    main()
