"""Hand a model over: export it, serve it, or teach a small student."""
