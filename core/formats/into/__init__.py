"""Write a user’s changes into a copy of a platform’s own file."""
