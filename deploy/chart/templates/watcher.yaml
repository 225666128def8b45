{{- if eq (include "coreatlas.watchingComponent" .) "watcher" }}
{{- $command := concat (list "coreatlas" "watch-cluster") (include "coreatlas.watchFlags" . | fromJsonArray) }}
{{ include "coreatlas.deployment" (dict "root" . "component" "watcher" "command" $command "replicas" 1 "resources" .Values.watcher.resources "strategy" "Recreate") }}
{{- end }}
