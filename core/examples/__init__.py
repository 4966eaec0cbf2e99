"""Define labelled examples, logs of unlabelled messages, and their limits."""
