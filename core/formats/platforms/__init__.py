"""Read the chatbot platforms' formats, and state their limits."""
