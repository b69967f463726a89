"""What an experiment writes and prints."""
