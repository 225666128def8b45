"""The cluster watcher: a feed per kind fills one index, from which the publisher stores each node's objects."""
