"""Find what a model covers, misses and could learn in a log of unlabelled messages."""
