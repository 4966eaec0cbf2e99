"""Benchmarks. Each takes the folder of data sets as its argument; see docs/benchmarks.md."""
