"""Run the `tenshot` command."""
