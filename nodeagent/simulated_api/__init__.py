"""A simulated fleet's objects as a Kubernetes list and watch API, for the real watcher to read."""
