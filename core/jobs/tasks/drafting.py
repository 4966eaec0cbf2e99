"""Checks of drafted examples."""
