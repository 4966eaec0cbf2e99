"""Ask for labels of real messages, learn from them at once, and measure the result."""
