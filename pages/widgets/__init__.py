"""What the pages are built from: a folder for each page, and `common`."""
