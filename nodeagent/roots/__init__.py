"""The places that a node's files can be read from."""
