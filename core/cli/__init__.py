"""The `tenshot` command."""
