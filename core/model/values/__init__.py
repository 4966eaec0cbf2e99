"""Register the rules of the built-in kinds. Importing a module adds its own; `unread` is last."""

from . import amounts, dates, durations, numbers, ranges, times, unread

__all__ = ["amounts", "dates", "durations", "numbers", "ranges", "times", "unread"]
