{{- define "coreatlas.workerContainer" -}}
livenessProbe:
  exec:
    command: [sh, -c, 'celery -A dashboard inspect ping --timeout 10 --destination "celery@`uname -n`"']
  initialDelaySeconds: 60
  periodSeconds: 60
  timeoutSeconds: 30
  failureThreshold: 5
{{- end -}}

{{- if include "coreatlas.isShared" . }}
{{ include "coreatlas.deployment" (dict "root" . "component" "worker" "command" (list "celery" "-q" "-A" "dashboard" "worker") "replicas" .Values.worker.replicas "resources" .Values.worker.resources "strategy" "RollingUpdate" "container" (include "coreatlas.workerContainer" .)) }}
---
{{ include "coreatlas.deployment" (dict "root" . "component" "beat" "command" (list "celery" "-q" "-A" "dashboard" "beat") "replicas" 1 "resources" .Values.beat.resources "strategy" "RollingUpdate") }}
{{- end }}
