"""Lay out the texts' vectors as two-dimensional maps, and measure their clusters."""
