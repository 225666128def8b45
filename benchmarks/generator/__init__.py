"""The load generator: a fleet's agents and its Kubernetes API, in a process whose cost counts for nobody."""
