"""Run experiments on the methods: races, sweeps, replays and lessons."""
