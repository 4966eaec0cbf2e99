"""Do the app's slow work in the background, in two worker processes."""
