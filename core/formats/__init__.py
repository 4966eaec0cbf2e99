"""Read and write tables and chatbot platforms' exports."""
