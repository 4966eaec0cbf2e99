"""The encoder, the head on top of it, and the folder that stores both."""
