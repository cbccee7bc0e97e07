{{- if .Values.serviceMonitor.enabled }}
{{- $user := required "serviceMonitor.userSecret must name a secret with a username and a password for Prometheus" .Values.serviceMonitor.userSecret }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "weir.name" . }}
  {{- include "weir.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # The service that also lists the nodes which are not ready, since those are the ones to watch.
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
      app.kubernetes.io/component: nodes
  jobLabel: app.kubernetes.io/name
  endpoints:
    - port: http
      path: /metrics
      scheme: {{ include "weir.httpScheme" . }}
      interval: {{ .Values.serviceMonitor.interval }}
      basicAuth:
        username: {name: {{ $user | quote }}, key: username}
        password: {name: {{ $user | quote }}, key: password}
      {{- if eq (include "weir.httpScheme" .) "https" }}
      tlsConfig:
        serverName: {{ include "weir.host" . }}
        ca:
          secret: {name: {{ include "weir.tlsSecret" . | quote }}, key: ca.crt}
      {{- end }}
{{- end }}
