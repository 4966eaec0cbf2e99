"""Split texts into words and segments, tell their language, and decide when two are the same."""
