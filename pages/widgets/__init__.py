"""The pages are built from these parts. Each has a folder, and they all share `common`."""
