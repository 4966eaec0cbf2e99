"""Train a classifier with a curriculum of augmented examples and a triplet loss.

Start at `pipeline.fit`, then read `loop.run_curriculum`. In each of its steps, `schedules` says
which rows are admitted, `batches` draws some, `negatives` picks each pair's rivals, `loss` compares
their vectors, and `learners` updates the weights. The other modules learn entities and from logs.
"""
