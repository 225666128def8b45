"""What each CPU manager keeps on a node. Part of the agent protocol: add fields with defaults only."""
