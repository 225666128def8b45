"""From an agent's socket to the store."""
