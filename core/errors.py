"""Define the one exception that users are meant to read."""


class TenshotError(Exception):
    """A problem the user can fix. Its message is one sentence: the cause, then the remedy."""
