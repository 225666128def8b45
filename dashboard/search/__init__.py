"""Finds nodes, pods, namespaces and findings by their names."""
