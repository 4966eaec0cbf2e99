"""The parts of the Lab page and of the presentation view."""
