"""Whether a pod would be admitted, on which CPUs, and what would make room for it."""
