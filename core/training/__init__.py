"""The three-stage curriculum. Read `pipeline.py` first, then `curriculum.py` and `loop.py`."""
