"""Scores, cross-validation, and what to fix."""
