"""What to ask for, and nothing of how."""
