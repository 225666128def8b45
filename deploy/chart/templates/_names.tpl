{{/* Short enough for the longest suffix. */}}
{{- define "coreatlas.name" -}}
{{- $name := contains "coreatlas" .Release.Name | ternary .Release.Name (printf "%s-coreatlas" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 52 | trimAll "-" -}}
{{- end -}}

{{/* For objects without a namespace, so that releases of one name in two namespaces do not collide. */}}
{{- define "coreatlas.clusterName" -}}
{{- include "coreatlas.name" . }}.{{ .Release.Namespace -}}
{{- end -}}

{{/* This and the next two take (list $ COMPONENT). */}}
{{- define "coreatlas.selector" -}}
app.kubernetes.io/name: coreatlas
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "coreatlas.labels" -}}
{{ include "coreatlas.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "coreatlas.metadata" -}}
name: {{ include "coreatlas.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "coreatlas.labels" . | nindent 2 }}
{{- end -}}

{{/* Takes (list $ "dashboard") or (list $ "agent"). */}}
{{- define "coreatlas.image" -}}
{{- $all := (first .).Values.image -}}
{{- $own := get $all (last .) -}}
{{- $name := list (trimSuffix "/" $all.registry) $own.repository | compact | join "/" -}}
{{- $version := $own.digest | empty | ternary (printf ":%s" ($all.tag | default (first .).Chart.AppVersion)) (printf "@%s" $own.digest) -}}
image: {{ print $name $version | quote }}
imagePullPolicy: {{ $all.pullPolicy }}
{{- end -}}

{{- define "coreatlas.serviceHost" -}}
{{ include "coreatlas.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "coreatlas.scheme" -}}
http{{ if .Values.tls.existingSecret }}s{{ end }}
{{- end -}}

{{/* Not empty when the dashboard is several processes on PostgreSQL and Redis. */}}
{{- define "coreatlas.isShared" -}}
{{ if and .Values.dashboard.enabled .Values.redis.existingSecret }}true{{ end }}
{{- end -}}

{{/* Not empty when the data folder is on a claim. */}}
{{- define "coreatlas.hasClaim" -}}
{{ if and .Values.dashboard.enabled .Values.persistence.enabled (not .Values.redis.existingSecret) }}true{{ end }}
{{- end -}}

{{/* Not empty when the dashboard asks the API whose an agent's token is. */}}
{{- define "coreatlas.reviewsTokens" -}}
{{ if and .Values.dashboard.enabled .Values.agent.enabled (not .Values.agent.existingSecret) }}true{{ end }}
{{- end -}}

{{/* The component that watches the cluster, if any. */}}
{{- define "coreatlas.watchingComponent" -}}
{{ if and .Values.dashboard.enabled .Values.watcher.enabled }}{{ include "coreatlas.isShared" . | empty | ternary "web" "watcher" }}{{ end }}
{{- end -}}
