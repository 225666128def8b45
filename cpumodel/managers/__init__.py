"""One module per CPU manager. Each takes the node's state and adds what its manager declares."""

from cpumodel.managers import kubelet

MANAGERS = (kubelet.explain,)
