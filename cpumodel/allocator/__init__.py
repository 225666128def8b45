"""The kubelet's choice of CPUs, which is deterministic."""
