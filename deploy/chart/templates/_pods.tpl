{{/* What every pod's spec has. Takes (list $ COMPONENT VALUES). */}}
{{- define "coreatlas.podBasics" -}}
{{- $ := first . -}}
serviceAccountName: {{ include "coreatlas.name" $ }}-{{ index . 1 }}
{{- /* A Service named coreatlas would set COREATLAS_PORT to tcp://... */}}
enableServiceLinks: false
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick (last .) "tolerations" "nodeSelector" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "coreatlas.confined" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
{{- end -}}

{{/* A container's variables: a dict, of which the empty ones are left out, then the user's own, which win. */}}
{{- define "coreatlas.env" -}}
{{- $replaced := list -}}
{{- range last . }}{{ $replaced = append $replaced .name }}{{ end -}}
{{- range $name, $value := first . }}
{{- if and $value (not (has $name $replaced)) }}
- name: {{ $name }}
  {{- if kindIs "map" $value }}
  valueFrom: {{ toJson $value }}
  {{- else }}
  value: {{ $value | replace "$" "$$" | quote }}
  {{- end }}
{{- end }}
{{- end }}
{{- with last . }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/*
Files for /etc/coreatlas are a dict from a variable to values with an `existingSecret` or an `existingConfigMap`, and a
`key`. These two give the sources of a projected volume, and the variables that name the files in it.
*/}}
{{- define "coreatlas.fileSources" -}}
{{- range $variable, $from := . }}
{{- if or $from.existingSecret $from.existingConfigMap }}
- {{ $from.existingSecret | empty | ternary "configMap" "secret" }}:
    name: {{ or $from.existingSecret $from.existingConfigMap | quote }}
    items: [{key: {{ quote $from.key }}, path: {{ include "coreatlas.fileName" $variable }}}]
{{- end }}
{{- end }}
{{- end -}}

{{- define "coreatlas.fileVariables" -}}
{{- range $variable, $from := . }}
{{- if or $from.existingSecret $from.existingConfigMap }}
{{ $variable }}: /etc/coreatlas/{{ include "coreatlas.fileName" $variable }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "coreatlas.fileName" -}}
{{ . | trimPrefix "COREATLAS_" | trimSuffix "_FILE" | lower | replace "_" "-" }}
{{- end -}}
