"""The curriculum. Read `pipeline.py` first, then `loop.py` and the parts that it is given."""
