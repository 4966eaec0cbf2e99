"""Augment the data: turn a few examples into the many rows that a model is trained on.

Start at `augmenters.augment_examples`, which takes three steps.

1. Reword each example into variants. `published` is EDA (Wei and Zou 2019) as in the paper, and
   is the easiest to read first. `guarded` is the default, and keeps each variant's meaning:
   `guards` protects the words that carry it, and `drift` drops the variants that lost it anyway.
   Its edits are in `operations`, `rephrase`, `typos`, `context`, `values` and `habits`.
2. Plan the mixes. `mixemb` pairs texts of one intent, whose vectors are blended during training.
3. Number the originals, variants and mixes as the rows of a `corpus.Corpus`.
"""
