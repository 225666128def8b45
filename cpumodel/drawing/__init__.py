"""A node document as text for a terminal, or as a picture."""
