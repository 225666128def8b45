# The rights of CoreAtlas's cluster watcher: it only lists and watches. See docs/cluster.md.
apiVersion: v1
kind: Namespace
metadata:
  name: coreatlas
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: coreatlas-watcher
  namespace: coreatlas
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coreatlas-watcher
rules:
  - {apiGroups: [""], resources: ["nodes", "pods", "events"], verbs: ["list", "watch"]}
  - {apiGroups: ["resource.k8s.io"], resources: ["resourceclaims", "resourceslices"], verbs: ["list", "watch"]}
  - {apiGroups: ["performance.openshift.io"], resources: ["performanceprofiles"], verbs: ["list", "watch"]}
  - {apiGroups: ["topology.node.k8s.io"], resources: ["noderesourcetopologies"], verbs: ["list", "watch"]}
  - {apiGroups: ["config.nri"], resources: ["balloonspolicies", "topologyawarepolicies"], verbs: ["list", "watch"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: coreatlas-watcher
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coreatlas-watcher}
subjects:
  - {kind: ServiceAccount, name: coreatlas-watcher, namespace: coreatlas}
---
# Grants nothing until a RoleBinding in CMK's namespace refers to it, and then only there.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: coreatlas-watcher-cmk
rules:
  - {apiGroups: [""], resources: ["configmaps"], verbs: ["list", "watch"]}
