"""Drafts from the user’s own language model: prompts, the connection, answers and review."""
