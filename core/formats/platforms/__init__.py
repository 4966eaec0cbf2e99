"""Chatbot platforms' own formats, one module each."""
