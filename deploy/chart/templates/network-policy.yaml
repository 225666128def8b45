{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "coreatlas.metadata" (list . "closed") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- omit (include "coreatlas.selector" (list . "web") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 6 }}
  policyTypes: [Ingress]
{{- if .Values.dashboard.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "coreatlas.metadata" (list . "web") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "coreatlas.selector" (list . "web") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: web}]
      {{- with .Values.networkPolicy.from }}
      from:
        - podSelector:
            matchLabels: {{- include "coreatlas.selector" (list $ "agent") | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
{{- end }}
