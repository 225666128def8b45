{{- if .Values.agent.enabled }}
{{- $agent := .Values.agent }}
{{- $own := list . "agent" }}
{{- $folders := include "coreatlas.optionalFolders" . | fromJsonArray }}
{{- $readOnly := include "coreatlas.readOnlyThroughout" . }}
{{- $server := $agent.server | default (printf "%s://%s:%d" (include "coreatlas.scheme" .) (include "coreatlas.serviceHost" .) (int .Values.service.port)) }}
{{- $files := dict "COREATLAS_TOKEN_FILE" (pick $agent "existingSecret" "key") "COREATLAS_CA_FILE" .Values.tls.ca }}
{{- $settings := dict "COREATLAS_NODE" (dict "fieldRef" (dict "fieldPath" "spec.nodeName")) "COREATLAS_SERVER" $server "COREATLAS_ROOT" "/host" "COREATLAS_TOKEN_FILE" "/etc/coreatlas/token" "COREATLAS_LOG_FORMAT" .Values.logs.format "COREATLAS_LOG_LEVEL" .Values.logs.level }}
{{- $settings = merge $settings (include "coreatlas.fileVariables" $files | fromYaml) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "coreatlas.metadata" $own | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "coreatlas.metadata" $own | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "coreatlas.selector" $own | nindent 6 }}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: {{ toJson $agent.maxUnavailable }}}
  template:
    metadata:
      labels: {{- merge (include "coreatlas.labels" $own | fromYaml) ($agent.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $agent.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "coreatlas.podBasics" (list . "agent" $agent) | nindent 6 }}
      automountServiceAccountToken: false
      {{- /* A cgroup lists only the processes that its reader can see. */}}
      hostPID: true
      securityContext:
        seccompProfile: {type: RuntimeDefault}
        {{- if .Values.openshift.enabled }}
        seLinuxOptions: {type: spc_t}
        {{- end }}
      {{- with $agent.kubelet.hide }}
      initContainers:
        {{- /* A folder can be covered only if it exists, and the kubelet makes one only for a container that mounts it. */}}
        - name: folders-to-hide
          {{- include "coreatlas.image" $own | nindent 10 }}
          command: ["true"]
          resources: {{- toYaml $agent.resources | nindent 12 }}
          securityContext:
            {{- include "coreatlas.confined" . | nindent 12 }}
            runAsUser: 10001
            runAsGroup: 10001
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- range $number, $_ := . }}
            - {name: hidden-{{ $number }}, mountPath: /hidden/{{ $number }}, readOnly: true}
            {{- end }}
      {{- end }}
      containers:
        - name: agent
          {{- include "coreatlas.image" $own | nindent 10 }}
          command: [coreatlas, agent]
          env: {{- include "coreatlas.env" (list $settings $agent.extraEnv) | trim | nindent 12 }}
          resources: {{- toYaml $agent.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            {{- include "coreatlas.confined" . | nindent 12 }}
            {{- /* The kubelet's checkpoint and socket are root's alone. As their owner it needs no capability. */}}
            runAsUser: 0
            runAsGroup: 0
            capabilities: {drop: [ALL], add: {{ include "coreatlas.agentCapabilities" . }}}
          volumeMounts:
            - {name: files, mountPath: /etc/coreatlas, readOnly: true}
            - {name: devices, mountPath: /host/sys/devices, {{ $readOnly }}}
            - {name: cgroups, mountPath: /host/sys/fs/cgroup, {{ $readOnly }}}
            - {name: proc, mountPath: /host/proc, {{ $readOnly }}}
            {{- /* binfmt_misc is a mount of its own in there, which root could write to. */}}
            - {name: empty, mountPath: /host/proc/sys, readOnly: true}
            {{- /* Without propagation, the agent would hold on to the volumes of pods that are gone. */}}
            - {name: kubelet, mountPath: /host/var/lib/kubelet, readOnly: true, mountPropagation: HostToContainer}
            {{- range $agent.kubelet.hide }}
            - {name: empty, mountPath: /host/var/lib/kubelet/{{ . }}, readOnly: true}
            {{- end }}
            {{- range $number, $folder := $folders }}
            - {name: host-{{ $number }}, mountPath: {{ print "/host" $folder | quote }}, {{ $readOnly }}}
            {{- end }}
      volumes:
        - name: files
          projected:
            defaultMode: 256 # 0400
            sources:
              {{- if not $agent.existingSecret }}
              - serviceAccountToken: {path: token, audience: {{ quote $agent.audience }}, expirationSeconds: 3600}
              {{- end }}
              {{- with include "coreatlas.fileSources" $files | trim }}{{ . | nindent 14 }}{{ end }}
        - {name: empty, emptyDir: {}}
        - {name: devices, hostPath: {path: /sys/devices, type: Directory}}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
        - {name: proc, hostPath: {path: /proc, type: Directory}}
        - {name: kubelet, hostPath: {path: {{ clean $agent.kubelet.folder | quote }}, type: Directory}}
        {{- range $number, $name := $agent.kubelet.hide }}
        - {name: hidden-{{ $number }}, hostPath: {path: {{ print $agent.kubelet.folder "/" $name | clean | quote }}, type: DirectoryOrCreate}}
        {{- end }}
        {{- range $number, $folder := $folders }}
        - {name: host-{{ $number }}, hostPath: {path: {{ quote $folder }}, type: DirectoryOrCreate}}
        {{- end }}
{{- end }}
