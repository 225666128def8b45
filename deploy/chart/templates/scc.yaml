{{- if and .Values.openshift.enabled .Values.agent.enabled }}
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: {{ include "coreatlas.clusterName" . }}.agent
  labels: {{- include "coreatlas.labels" (list . "agent") | nindent 4 }}
users: ["system:serviceaccount:{{ .Release.Namespace }}:{{ include "coreatlas.name" . }}-agent"]
priority: 0
allowHostDirVolumePlugin: true
allowHostPID: true
allowHostIPC: false
allowHostNetwork: false
allowHostPorts: false
allowPrivilegedContainer: false
allowPrivilegeEscalation: false
allowedCapabilities: {{ include "coreatlas.agentCapabilities" . }}
defaultAddCapabilities: []
requiredDropCapabilities: [ALL]
readOnlyRootFilesystem: true
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
seccompProfiles: [runtime/default]
volumes: [emptyDir, hostPath, projected]
{{- end }}
