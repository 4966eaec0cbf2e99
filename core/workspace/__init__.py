"""Store what the app keeps between visits."""
