"""The grammar of the built-in kinds. Importing a module adds its rules, and `unread` comes last."""

from . import amounts, dates, durations, numbers, ranges, times, unread

__all__ = ["amounts", "dates", "durations", "numbers", "ranges", "times", "unread"]
