"""The Kubernetes kinds that CoreAtlas reads, one module each. They are stored, so add fields with defaults only."""
