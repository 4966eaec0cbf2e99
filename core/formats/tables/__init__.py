"""Tables of examples: CSV, workbooks and JSON, in the shapes that people give them."""
