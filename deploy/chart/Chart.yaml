apiVersion: v2
name: coreatlas
description: A live map of a Kubernetes cluster's CPUs, with an agent on each node
type: application
version: 0.1.0
appVersion: "0.1.0"
keywords: [cpu-manager, cpuset, numa, topology]
