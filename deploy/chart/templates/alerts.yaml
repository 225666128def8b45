{{- if and .Values.dashboard.enabled .Values.alerts.config }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "coreatlas.metadata" (list . "alerts") | nindent 2 }}
data:
  alerts.yaml: | {{- toYaml .Values.alerts.config | nindent 4 }}
{{- end }}
