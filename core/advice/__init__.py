"""What to do next: one ranked list, from the test set, the log and the examples."""
