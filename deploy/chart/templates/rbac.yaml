{{/* A role and its binding. Takes a dict of `root`, `name`, `component`, `rules`, and a `namespace` if it has one. */}}
{{- define "coreatlas.grant" -}}
{{- $ := .root -}}
{{- $role := .namespace | empty | ternary "ClusterRole" "Role" -}}
{{- $name := printf "%s.%s" (include "coreatlas.clusterName" $) .name -}}
{{- $metadata := dict "name" $name "labels" (include "coreatlas.labels" (list $ .component) | fromYaml) -}}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "coreatlas.name" $ }}-{{ .component }}, namespace: {{ quote $.Release.Namespace }}}
{{- end -}}

{{/* As in deploy/rbac.yaml. A test keeps the two alike. */}}
{{- define "coreatlas.watcherRules" -}}
- {apiGroups: [""], resources: [nodes, pods, events], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceslices], verbs: [list, watch]}
- {apiGroups: [performance.openshift.io], resources: [performanceprofiles], verbs: [list, watch]}
- {apiGroups: [topology.node.k8s.io], resources: [noderesourcetopologies], verbs: [list, watch]}
- {apiGroups: [config.nri], resources: [balloonspolicies, topologyawarepolicies], verbs: [list, watch]}
{{- end -}}

{{- if .Values.rbac.create }}
{{- with $component := include "coreatlas.watchingComponent" . }}
{{ include "coreatlas.grant" (dict "root" $ "name" "watcher" "component" $component "rules" (include "coreatlas.watcherRules" $)) }}
{{- with $.Values.watcher.cmkNamespace }}
{{ include "coreatlas.grant" (dict "root" $ "name" "cmk" "component" $component "namespace" . "rules" `- {apiGroups: [""], resources: [configmaps], verbs: [list, watch]}`) }}
{{- end }}
{{- end }}
{{- if include "coreatlas.reviewsTokens" . }}
{{ include "coreatlas.grant" (dict "root" . "name" "token-review" "component" "web" "rules" "- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}") }}
{{- end }}
{{- end }}
