"""What is stored about nodes, and how it is written and read."""
