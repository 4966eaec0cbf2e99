"""Files in and out: tables, and chatbot platforms' exports."""
