"""Reads a node under an injected root and streams it. It never writes there. Internal."""
