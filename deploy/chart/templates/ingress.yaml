{{- if .Values.ingress.enabled }}
{{- $url := urlParse .Values.publicUrl }}
{{- /* Agents and browsers keep their WebSockets open, which these two controllers would otherwise end. */}}
{{- $annotations := dict "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600" "nginx.ingress.kubernetes.io/proxy-send-timeout" "3600" "haproxy.router.openshift.io/timeout-tunnel" "24h" }}
{{- $_ := set $annotations "nginx.ingress.kubernetes.io/proxy-body-size" "4m" }}
{{- if .Values.tls.existingSecret }}
  {{- $_ := set $annotations "nginx.ingress.kubernetes.io/backend-protocol" "HTTPS" }}
{{- end }}
{{- if and .Values.openshift.enabled (eq $url.scheme "https") }}
  {{- $_ := set $annotations "route.openshift.io/termination" (.Values.tls.existingSecret | empty | ternary "edge" "reencrypt") }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "coreatlas.metadata" (list . "web") | nindent 2 }}
  annotations: {{- mergeOverwrite $annotations (.Values.ingress.annotations | default dict) | toYaml | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if eq $url.scheme "https" }}
  tls:
    - hosts: [{{ lower $url.hostname | quote }}]
      {{- with .Values.ingress.existingSecret }}
      secretName: {{ quote . }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ lower $url.hostname | quote }}
      http:
        paths:
          - path: {{ trimSuffix "/" $url.path | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "coreatlas.name" . }}
                port: {name: web}
{{- end }}
