"""Two-dimensional maps of the texts' vectors, and measurements of their clusters."""
