{{/* The host's folders that the agent sees at the same paths under /host and that a host may lack, as a JSON list. */}}
{{- define "coreatlas.optionalFolders" -}}
{{- $mounts := .Values.agent.mounts -}}
{{- $folders := list -}}
{{- if $mounts.logNames }}{{ $folders = concat $folders (list "/var/log/pods" "/var/log/containers") }}{{ end -}}
{{- if $mounts.systemd }}{{ $folders = append $folders "/run/systemd/transient" }}{{ end -}}
{{- if $mounts.cdi }}{{ $folders = append $folders "/var/run/cdi" }}{{ end -}}
{{- if $mounts.nri }}{{ $folders = append $folders "/var/lib/nri-resource-policy" }}{{ end -}}
{{- if $mounts.cmk }}{{ $folders = append $folders "/etc/cmk" }}{{ end -}}
{{- if .Values.openshift.enabled }}{{ $folders = append $folders "/etc/crio" }}{{ end -}}
{{- range $mounts.extra }}{{ $folders = append $folders (clean .) }}{{ end -}}
{{- without (uniq $folders) "/proc" "/sys/devices" "/sys/fs/cgroup" "/var/lib/kubelet" | toJson -}}
{{- end -}}

{{- define "coreatlas.agentCapabilities" -}}
{{ .Values.agent.readEnvironments | ternary "[SYS_PTRACE, DAC_READ_SEARCH]" "[]" }}
{{- end -}}

{{/* What is mounted below a folder stays writable, unless the runtime can prevent it. */}}
{{- define "coreatlas.readOnlyThroughout" -}}
readOnly: true{{ if semverCompare ">=1.31-0" .Capabilities.KubeVersion.Version }}, recursiveReadOnly: IfPossible{{ end }}
{{- end -}}
