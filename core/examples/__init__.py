"""Labelled examples, logs of unlabelled messages, and their limits."""
