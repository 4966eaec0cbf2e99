"""The app's background work, and the processes that do it."""
