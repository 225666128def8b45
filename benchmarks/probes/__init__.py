"""What is done to a dashboard under load, and asked of it, from outside."""
