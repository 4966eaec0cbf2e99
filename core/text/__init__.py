"""Words, language, and when two texts are the same."""
