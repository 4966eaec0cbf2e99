"""Write a platform’s file by editing one: a copy of the user’s own, or an empty skeleton."""
