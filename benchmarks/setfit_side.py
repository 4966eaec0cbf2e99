"""Train SetFit with its defaults. Runs in SetFit's own environment, started by versus_setfit."""

import json
import sys
from time import perf_counter

from datasets import Dataset
from setfit import SetFitModel, Trainer


def main() -> None:
    job = json.load(sys.stdin)
    model = SetFitModel.from_pretrained(job["encoder"])
    rows = Dataset.from_dict({"text": job["texts"], "label": job["intents"]})
    trainer = Trainer(model=model, train_dataset=rows)
    started = perf_counter()
    trainer.train()
    trained = perf_counter()
    answers = [str(intent) for intent in model.predict(job["test"])]
    predicted = perf_counter()
    print("\n" + json.dumps([trained - started, predicted - trained, answers]))


if __name__ == "__main__":
    main()
