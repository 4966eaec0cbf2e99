"""What the app keeps between visits, and the background jobs that work on it."""
