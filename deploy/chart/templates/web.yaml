{{- define "coreatlas.webContainer" -}}
{{- /* The kubelet would name the pod's address, which COREATLAS_ALLOWED_HOSTS cannot list. */ -}}
{{- $host := (urlParse .Values.publicUrl).host | default "127.0.0.1" -}}
{{- $request := printf "port: web, scheme: %s, httpHeaders: [{name: Host, value: %q}]" (include "coreatlas.scheme" . | upper) $host -}}
ports: [{name: web, containerPort: 8000}]
startupProbe:
  httpGet: {path: /healthz, {{ $request }}}
  periodSeconds: 5
  timeoutSeconds: 5
  failureThreshold: 120
livenessProbe:
  httpGet: {path: /healthz, {{ $request }}}
  periodSeconds: 20
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, {{ $request }}}
  periodSeconds: 10
  timeoutSeconds: 10
{{- if include "coreatlas.isShared" . }}
{{- /* The Service takes a moment to stop sending requests here. */}}
lifecycle:
  preStop:
    exec: {command: [sleep, "5"]}
{{- end }}
{{- end -}}

{{- if .Values.dashboard.enabled }}
{{- $name := include "coreatlas.name" . }}
{{- $command := list "coreatlas" "serve" "--port" "8000" "--host" .Values.dashboard.host "--no-local-agent" }}
{{- if eq (include "coreatlas.watchingComponent" .) "web" }}
  {{- $command = concat $command (include "coreatlas.watchFlags" . | fromJsonArray) }}
{{- end }}

{{- $settings := dict }}
{{- $tls := .Values.tls.existingSecret }}
{{- $files := dict "COREATLAS_AGENT_TOKEN_FILE" (pick .Values.agent "existingSecret" "key") "COREATLAS_TLS_CERT" (dict "existingSecret" $tls "key" "tls.crt") "COREATLAS_TLS_KEY" (dict "existingSecret" $tls "key" "tls.key") }}
{{- if include "coreatlas.reviewsTokens" . }}
  {{- $_ := set $settings "COREATLAS_AGENT_SERVICE_ACCOUNT" (printf "%s/%s-agent" .Release.Namespace $name) }}
  {{- $_ := set $settings "COREATLAS_AGENT_AUDIENCE" .Values.agent.audience }}
{{- end }}
{{- with .Values.oidc }}
{{- if .issuer }}
  {{- $_ := set $settings "COREATLAS_OIDC_ISSUER" .issuer }}
  {{- $_ := set $settings "COREATLAS_OIDC_CLIENT_ID" .clientId }}
  {{- $_ := set $settings "COREATLAS_OIDC_ADMIN_GROUPS" (and .adminGroups (toJson .adminGroups)) }}
  {{- $_ := set $settings "COREATLAS_OIDC_OPERATOR_GROUPS" (and .operatorGroups (toJson .operatorGroups)) }}
  {{- $_ := set $settings "COREATLAS_OIDC_VIEWER_GROUPS" (and .viewerGroups (toJson .viewerGroups)) }}
  {{- $_ := set $settings "COREATLAS_OIDC_NAMESPACE_GROUPS" (and .namespaceGroups (toJson .namespaceGroups)) }}
  {{- $_ := set $settings "COREATLAS_OIDC_GROUPS_CLAIM" .groupsClaim }}
  {{- $_ := set $settings "COREATLAS_OIDC_USERNAME_CLAIM" .usernameClaim }}
  {{- $_ := set $settings "COREATLAS_OIDC_SCOPES" .scopes }}
  {{- $_ := set $settings "COREATLAS_OIDC_LABEL" .label }}
  {{- $_ := set $files "COREATLAS_OIDC_CLIENT_SECRET_FILE" (pick . "existingSecret" "key") }}
  {{- $_ := set $files "COREATLAS_OIDC_CA_FILE" .ca }}
{{- end }}
{{- end }}

{{- /* Without Redis, two pods must never run at once. */}}
{{- $strategy := include "coreatlas.isShared" . | empty | ternary "Recreate" "RollingUpdate" }}
{{ include "coreatlas.deployment" (dict "root" . "component" "web" "command" $command "replicas" .Values.dashboard.replicas "resources" .Values.dashboard.resources "strategy" $strategy "settings" $settings "files" $files "container" (include "coreatlas.webContainer" .)) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "coreatlas.labels" (list . "web") | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "coreatlas.selector" (list . "web") | nindent 4 }}
  ports:
    - {name: web, port: {{ .Values.service.port }}, targetPort: web, appProtocol: {{ include "coreatlas.scheme" . }}}
{{- if gt (int .Values.dashboard.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "coreatlas.metadata" (list . "web") | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "coreatlas.selector" (list . "web") | nindent 6 }}
{{- end }}
{{- end }}
