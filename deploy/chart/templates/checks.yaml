{{- /* Values that cannot work together. All that are found are told at once. */}}
{{- $problems := list }}
{{- $name := include "coreatlas.name" . }}
{{- with .Values }}
{{- $hasCa := or .tls.ca.existingSecret .tls.ca.existingConfigMap }}

{{- if not (regexMatch "^[a-z]" $name) }}
  {{- $problems = append $problems (printf "a Service cannot be named %s: begin the release's name or fullnameOverride with a letter" $name) }}
{{- end }}
{{- if not (or .dashboard.enabled .agent.enabled) }}
  {{- $problems = append $problems "dashboard.enabled and agent.enabled are both false, which leaves nothing to install" }}
{{- end }}
{{- range $key, $ca := dict "tls" .tls.ca "oidc" .oidc.ca }}
  {{- if and $ca.existingSecret $ca.existingConfigMap }}
    {{- $problems = append $problems (printf "set either %s.ca.existingSecret or %s.ca.existingConfigMap, not both" $key $key) }}
  {{- end }}
{{- end }}

{{- if .agent.enabled }}
  {{- $cpu := dig "resources" "requests" "cpu" "" .agent | toString }}
  {{- /* Without a request, a limit or the namespace's LimitRange would supply one. */}}
  {{- if not (regexMatch "^([0-9]{1,3}m|0?\\.[0-9]{1,3})$" $cpu) }}
    {{- $problems = append $problems "agent.resources.requests.cpu must be set and under one CPU, such as 20m: with whole CPUs the agent could be granted exclusive ones on every node" }}
  {{- end }}
  {{- if not (or .dashboard.enabled .agent.server) }}
    {{- $problems = append $problems "with dashboard.enabled=false, agent.server must say where the dashboard is" }}
  {{- end }}
  {{- if not (or .agent.existingSecret (semverCompare ">=1.30-0" $.Capabilities.KubeVersion.Version)) }}
    {{- $problems = append $problems "before Kubernetes 1.30 a pod's token does not name its node: set agent.existingSecret to a shared token" }}
  {{- end }}
  {{- if and .tls.existingSecret (not .agent.server) (not $hasCa) }}
    {{- $problems = append $problems "tls.existingSecret needs tls.ca.existingConfigMap or tls.ca.existingSecret, or agents cannot verify the dashboard" }}
  {{- end }}
  {{- if and $hasCa (not (hasPrefix "https:" (.agent.server | default (printf "%s:" (include "coreatlas.scheme" $))))) }}
    {{- $problems = append $problems "tls.ca is set, but agents would connect without TLS: set tls.existingSecret, or an https:// agent.server" }}
  {{- end }}
{{- end }}

{{- if .dashboard.enabled }}
  {{- if and .redis.existingSecret (not .database.existingSecret) }}
    {{- $problems = append $problems "redis.existingSecret needs database.existingSecret: pods cannot share SQLite" }}
  {{- end }}
  {{- if and .redis.existingSecret (not .secretKey.existingSecret) }}
    {{- $problems = append $problems "redis.existingSecret needs secretKey.existingSecret, so that all pods sign sessions alike. `openssl rand -hex 32` makes a key" }}
  {{- end }}
  {{- range $key, $replicas := dict "dashboard" .dashboard.replicas "worker" .worker.replicas }}
    {{- if and (gt (int $replicas) 1) (not $.Values.redis.existingSecret) }}
      {{- $problems = append $problems (printf "%s.replicas above 1 needs database.existingSecret and redis.existingSecret" $key) }}
    {{- end }}
  {{- end }}
  {{- if and .persistence.existingClaim (not (include "coreatlas.hasClaim" $)) }}
    {{- $problems = append $problems "persistence.existingClaim would not be used: it needs persistence.enabled, and no redis.existingSecret" }}
  {{- end }}
  {{- if and .maintenance (not .persistence.enabled) (not .database.existingSecret) }}
    {{- $problems = append $problems "maintenance needs persistence.enabled or database.existingSecret: the store would end with the pod, and so would one restored there" }}
  {{- end }}
  {{- if and .watcher.cmkNamespace (not .watcher.enabled) }}
    {{- $problems = append $problems "watcher.cmkNamespace needs watcher.enabled" }}
  {{- end }}
  {{- if and .alerts.config .alerts.existingSecret }}
    {{- $problems = append $problems "set either alerts.config or alerts.existingSecret, not both" }}
  {{- end }}
  {{- if or .oidc.issuer .oidc.clientId .oidc.existingSecret }}
    {{- if not (and .oidc.issuer .oidc.clientId .publicUrl) }}
      {{- $problems = append $problems "OIDC needs oidc.issuer, oidc.clientId and publicUrl" }}
    {{- end }}
    {{- if not (or .oidc.adminGroups .oidc.operatorGroups .oidc.viewerGroups .oidc.namespaceGroups) }}
      {{- $problems = append $problems "OIDC would admit nobody: set oidc.adminGroups, operatorGroups, viewerGroups or namespaceGroups" }}
    {{- end }}
  {{- end }}
{{- else if or .ingress.enabled .serviceMonitor.enabled }}
  {{- $problems = append $problems "ingress.enabled and serviceMonitor.enabled need dashboard.enabled" }}
{{- end }}

{{- if .ingress.enabled }}
  {{- if not (regexMatch "^[^:]*[a-zA-Z][^:]*$" (urlParse .publicUrl).hostname) }}
    {{- $problems = append $problems "ingress.enabled needs a publicUrl with a host name, such as https://coreatlas.example.com" }}
  {{- else if and .ingress.existingSecret (not (hasPrefix "https:" .publicUrl)) }}
    {{- $problems = append $problems "ingress.existingSecret needs an https:// publicUrl" }}
  {{- end }}
{{- end }}
{{- if and .serviceMonitor.enabled (not .serviceMonitor.existingSecret) }}
  {{- $problems = append $problems "serviceMonitor.existingSecret must hold a token for /metrics: `coreatlas token create prometheus --role viewer` makes one" }}
{{- end }}
{{- end }}

{{- if $problems }}
  {{- fail (printf "\n- %s" (join "\n- " $problems)) }}
{{- end }}
