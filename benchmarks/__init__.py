"""These scripts print the figures of docs/benchmarks.md, from a folder of data sets."""
