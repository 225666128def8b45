{{- if .Values.serviceMonitor.enabled }}
{{- $monitor := .Values.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "coreatlas.name" . }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- mergeOverwrite (include "coreatlas.labels" (list . "web") | fromYaml) ($monitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "coreatlas.selector" (list . "web") | nindent 6 }}
  endpoints:
    - port: web
      path: /metrics
      scheme: {{ include "coreatlas.scheme" . }}
      interval: {{ $monitor.interval }}
      authorization:
        credentials: {name: {{ quote $monitor.existingSecret }}, key: {{ quote $monitor.key }}}
      {{- if .Values.tls.existingSecret }}
      tlsConfig:
        serverName: {{ include "coreatlas.serviceHost" . }}
        {{- with .Values.tls.ca }}
        {{- if or .existingSecret .existingConfigMap }}
        ca:
          {{ .existingSecret | empty | ternary "configMap" "secret" }}: {name: {{ or .existingSecret .existingConfigMap | quote }}, key: {{ quote .key }}}
        {{- end }}
        {{- end }}
      {{- end }}
{{- end }}
