"""How much one node may hold. Input past a limit is refused before it is expanded."""

MAX_CPUS = 8192  # The kernel's own largest NR_CPUS.
MAX_CONTAINERS = 5000  # Sandboxes count, so this is 2,500 pods of one container.
MAX_TEXT = 4096  # Characters in a name, path or detail.
MAX_NUMA_NODES = 64  # For predictions. The kubelet's masks have no more bits.
