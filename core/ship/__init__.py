"""Hand a model over: export it, serve it, or use it from scikit-learn."""
