"""What the app keeps between visits."""
