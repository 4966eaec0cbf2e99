"""What a log of unlabelled messages says about a model: what it covers, misses and could learn."""
