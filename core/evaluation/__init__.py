"""Measurements of classifiers and of the clusters behind them."""
