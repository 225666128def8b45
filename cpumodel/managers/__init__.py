"""One module per CPU manager: `explain` adds what it declares to a node's state, and `faults` are its own findings."""

from cpumodel.managers import cmk, dra, koordinator, kubelet, nri, openshift

# The others build on the kubelet's account, and overrule it for the containers that they place.
MANAGERS = (kubelet, openshift, dra, nri, koordinator, cmk)
MANAGER_NAMES = tuple(manager.__name__.rpartition(".")[2] for manager in MANAGERS)
