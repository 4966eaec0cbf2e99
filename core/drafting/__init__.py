"""Ask the user’s own language model for drafts and labels, and read and review its answers."""
