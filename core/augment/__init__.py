"""New training data from old: EDA changes words, MixEmb blends vectors."""
