"""All that needs torch to read text."""
