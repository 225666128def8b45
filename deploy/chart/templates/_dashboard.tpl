{{/*
A Deployment of the dashboard's image. Takes a dict of `root`, `component`, `command`, `replicas`, `resources` and
`strategy`, and optionally more `settings`, more `files`, and more of the `container` as YAML.
*/}}
{{- define "coreatlas.deployment" -}}
{{- $ := .root -}}
{{- $values := $.Values -}}
{{- $own := list $ .component -}}
{{- $alerts := $values.alerts.config | empty | ternary $values.alerts (dict "existingConfigMap" (printf "%s-alerts" (include "coreatlas.name" $)) "key" "alerts.yaml") -}}
{{- $files := dict "COREATLAS_DATABASE_URL_FILE" $values.database "COREATLAS_REDIS_URL_FILE" $values.redis "COREATLAS_SECRET_KEY_FILE" $values.secretKey -}}
{{- $settings := dict "COREATLAS_DATA_DIR" "/data" "COREATLAS_PUBLIC_URL" $values.publicUrl "COREATLAS_LOG_FORMAT" $values.logs.format "COREATLAS_LOG_LEVEL" $values.logs.level -}}
{{- /* In every pod, or `doctor` would miss it there. */ -}}
{{- $_ := set $settings "COREATLAS_TRUSTED_PROXIES" (join "," $values.dashboard.trustedProxies) -}}
{{- $sendsAlerts := eq .component (include "coreatlas.isShared" $ | empty | ternary "web" "worker") -}}
{{- $receivers := and $sendsAlerts $values.alerts.receiverSecret -}}
{{- if $sendsAlerts -}}
  {{- $files = merge $files (dict "COREATLAS_ALERTS_FILE" $alerts "COREATLAS_HEARTBEAT_URL_FILE" $values.alerts.heartbeat) -}}
  {{- $_ := set $settings "COREATLAS_EMAIL_FROM" $values.alerts.emailFrom -}}
{{- end -}}
{{- /* The web pod needs it too, to know that an email receiver may leave out its server. */ -}}
{{- if has .component (list "web" "worker") }}{{ $_ := set $files "COREATLAS_SMTP_URL_FILE" $values.alerts.smtp }}{{ end -}}
{{- $files = merge $files (.files | default dict) -}}
{{- $settings = merge $settings (.settings | default dict) (include "coreatlas.fileVariables" $files | fromYaml) -}}
{{- $sources := include "coreatlas.fileSources" $files | trim -}}
{{- $container := include "coreatlas.dashboardContainer" (dict "root" $ "settings" $settings "resources" .resources "hasFiles" $sources "hasReceivers" $receivers) -}}
{{- $usesApi := or (eq .component (include "coreatlas.watchingComponent" $)) (and (eq .component "web") (include "coreatlas.reviewsTokens" $)) -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "coreatlas.metadata" $own | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "coreatlas.metadata" $own | nindent 2 }}
spec:
  replicas: {{ $values.maintenance | ternary (eq .component "web" | ternary 1 0) .replicas }}
  strategy:
    type: {{ .strategy }}
    {{- if eq .strategy "RollingUpdate" }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels: {{- include "coreatlas.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "coreatlas.labels" $own | fromYaml) ($values.dashboard.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $values.dashboard.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "coreatlas.podBasics" (list $ .component $values.dashboard) | nindent 6 }}
      automountServiceAccountToken: {{ not (empty $usesApi) }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        {{- if not $values.openshift.enabled }}
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        {{- end }}
      {{- if gt (int .replicas) 1 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "coreatlas.selector" $own | nindent 14 }}
      {{- end }}
      {{- if $values.maintenance }}
      terminationGracePeriodSeconds: 1 # As process 1, sleep ignores SIGTERM.
      containers:
        - name: {{ .component }}
          command: [sleep, infinity]
          {{- $container | nindent 10 }}
      {{- else }}
      terminationGracePeriodSeconds: 40 # A stop may wait 25 s for a store that hangs.
      initContainers:
        {{- /* No probe can cut it short here, and a lock in the database lets only one pod do the work. */}}
        - name: migrate
          command: [coreatlas, migrate]
          {{- $container | nindent 10 }}
      containers:
        - name: {{ .component }}
          command: {{ toJson .command }}
          {{- $container | nindent 10 }}
          {{- with .container }}{{ . | nindent 10 }}{{ end }}
      {{- end }}
      volumes:
        - name: data
          {{- if include "coreatlas.hasClaim" $ }}
          persistentVolumeClaim:
            claimName: {{ $values.persistence.existingClaim | default (printf "%s-data" (include "coreatlas.name" $)) | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with $sources }}
        - name: files
          projected:
            defaultMode: 288 # 0440
            sources: {{- . | nindent 14 }}
        {{- end }}
        {{- with $receivers }}
        - name: receivers
          secret: {secretName: {{ quote . }}, defaultMode: 288}
        {{- end }}
        {{- with $values.dashboard.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end -}}

{{- define "coreatlas.dashboardContainer" -}}
{{- $dashboard := .root.Values.dashboard -}}
{{ include "coreatlas.image" (list .root "dashboard") }}
env: {{- include "coreatlas.env" (list .settings $dashboard.extraEnv) | trim | nindent 2 }}
resources: {{- .resources | default dict | toYaml | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  {{- include "coreatlas.confined" . | nindent 2 }}
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: data, mountPath: /data}
  - {name: tmp, mountPath: /tmp}
  {{- if .hasFiles }}
  - {name: files, mountPath: /etc/coreatlas, readOnly: true}
  {{- end }}
  {{- if .hasReceivers }}
  - {name: receivers, mountPath: /etc/receivers, readOnly: true}
  {{- end }}
  {{- with $dashboard.extraVolumeMounts }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end -}}

{{/* The flags of whichever command watches the cluster, as a JSON list. */}}
{{- define "coreatlas.watchFlags" -}}
["--in-cluster"{{ with .Values.watcher.cmkNamespace }}, "--cmk-namespace", {{ quote . }}{{ end }}]
{{- end -}}
