# See docs/install.md. The chart holds no secret: each `existingSecret` names one in the release's namespace.

# No image is published. Build both from the Dockerfile, and push them to a registry of yours.
image:
  registry: localhost
  tag: "" # The chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: [] # Names of Secrets.
  dashboard: {repository: coreatlas, digest: ""}
  agent: {repository: coreatlas-agent, digest: ""}

fullnameOverride: ""

# Where people open the dashboard, such as https://tools.example.com/coreatlas. It gives the Ingress its host and path.
publicUrl: ""

# Stops everything that uses the store, and leaves one idle pod for `coreatlas restore`. Agents buffer meanwhile.
maintenance: false

logs:
  format: text # Or json.
  level: "" # debug, info, warning or error.

agent:
  enabled: true
  server: "" # A dashboard's address, in place of this release's Service.
  # A token for all agents. Without it, each signs in as its pod, and speaks for its own node only.
  existingSecret: ""
  key: token
  audience: coreatlas # Of the pod's token.
  kubelet:
    folder: /var/lib/kubelet
    # Covered with empty folders, because they hold the node's key, pods' secrets and drivers' sockets.
    hide: [pki, pods, plugins, plugins_registry, device-plugins]
  mounts:
    logNames: true # /var/log/pods and /var/log/containers
    systemd: true # /run/systemd/transient
    cdi: true # /var/run/cdi
    nri: false # /var/lib/nri-resource-policy
    cmk: false # /etc/cmk. Only where CMK runs: the folder alone makes a node count as CMK's.
    extra: [] # More folders, such as that of the kubelet's configuration.
  # Adds SYS_PTRACE and DAC_READ_SEARCH, which open all of the node's files. Only for CMK and OpenShift's mixed CPUs.
  readEnvironments: false
  resources:
    requests: {cpu: 20m, memory: 64Mi} # Less than one CPU, so that the agent is never granted one.
    limits: {memory: 256Mi}
  maxUnavailable: 10%
  tolerations: [{operator: Exists}]
  nodeSelector: {kubernetes.io/os: linux}
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  extraEnv: []

dashboard:
  enabled: true # false installs agents only.
  replicas: 1 # More need `database` and `redis`.
  host: 0.0.0.0 # "::" on an IPv6 cluster.
  trustedProxies: [] # Addresses or networks whose X-Forwarded-For counts, such as the ingress controller's.
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  # These also apply to the workers, beat and the watcher.
  tolerations: []
  nodeSelector: {kubernetes.io/os: linux}
  affinity: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  extraEnv: [] # Any other setting, such as {name: COREATLAS_HISTORY_DAYS, value: "90"}.
  extraVolumes: []
  extraVolumeMounts: []

# The data folder, unless both `database` and `redis` are set. The claim outlives `helm uninstall`.
persistence:
  enabled: true
  size: 20Gi
  storageClass: ""
  existingClaim: ""

database: {existingSecret: "", key: database-url} # postgresql://user:password@host/name
redis: {existingSecret: "", key: redis-url} # redis://:password@host:6379/0
secretKey: {existingSecret: "", key: secret-key} # 50 characters or more. Needed with `redis`.

# With `redis`, these three are pods of their own. Without it, the dashboard does their work.
worker:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
beat:
  resources:
    requests: {cpu: 10m, memory: 128Mi}
    limits: {memory: 512Mi}
watcher:
  enabled: true
  cmkNamespace: "" # Also read the ConfigMaps of this namespace.
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 2Gi}

rbac:
  create: true

service:
  type: ClusterIP
  port: 8000
  annotations: {}

ingress:
  enabled: false
  className: ""
  existingSecret: "" # The certificate of publicUrl's host.
  annotations: {}

# TLS up to the dashboard's pods. The certificate must name the Service, as NAME.NAMESPACE.svc.
tls:
  existingSecret: "" # With tls.crt and tls.key.
  ca: {existingConfigMap: "", existingSecret: "", key: ca.crt} # What agents and Prometheus trust.

oidc:
  issuer: ""
  clientId: ""
  existingSecret: "" # None for a public client.
  key: client-secret
  ca: {existingConfigMap: "", existingSecret: "", key: ca.crt}
  adminGroups: []
  operatorGroups: []
  viewerGroups: []
  namespaceGroups: {} # Viewers of some namespaces, such as {team-a: [shop, web]}.
  groupsClaim: ""
  usernameClaim: ""
  scopes: ""
  label: ""

alerts:
  # Rules and receivers, as in docs/alerts.md: either here, which makes a ConfigMap, or in a Secret.
  config: {}
  existingSecret: ""
  key: alerts.yaml
  receiverSecret: "" # Its keys become /etc/receivers/KEY, for a receiver's url_file and secret_file.
  heartbeat: {existingSecret: "", key: heartbeat-url}
  smtp: {existingSecret: "", key: smtp-url}
  emailFrom: ""

serviceMonitor:
  enabled: false
  existingSecret: "" # A token with the role viewer.
  key: token
  interval: 60s
  labels: {}

# Closes every pod to incoming traffic, but for the dashboard's port.
networkPolicy:
  enabled: false
  from: [] # Who may reach that port besides the agents. Empty admits everyone.

# Adds a SecurityContextConstraints and /etc/crio for the agent, and leaves the other pods' user to OpenShift.
openshift:
  enabled: false
