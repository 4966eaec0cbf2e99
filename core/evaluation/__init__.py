"""Score and cross-validate models, and find what to fix."""
