"""Read tables of examples in the shapes that people give them.

`delimited`, `workbook`, `records` and `parquet` turn a file into the rows of `grid`. Then
`table.read_table` finds the header and the layout by `layouts`, and reads the examples.
"""
