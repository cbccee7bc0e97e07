{{- $name := include "weir.name" . }}
{{- $pods := printf "*.%s" (include "weir.podDomain" .) }}
{{- $service := list $name (printf "%s.%s" $name .Release.Namespace) (printf "%s.%s.svc" $name .Release.Namespace) (include "weir.host" .) }}
{{- range $kind, $suffix := dict "user" "user" "tls" "tls" "peerTls" "peer-tls" }}
{{- if not (get $.Values.secrets $kind) }}
{{- $secret := printf "%s-%s" $name $suffix }}
{{- $existing := lookup "v1" "Secret" $.Release.Namespace $secret }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $secret }}
  {{- include "weir.metadata" $ | nindent 2 }}
  annotations:
    # The volumes outlive the release, and the first user's password stays the one that is stored in them.
    helm.sh/resource-policy: keep
type: {{ ternary "kubernetes.io/basic-auth" "kubernetes.io/tls" (eq $kind "user") }}
data:
  {{- if $existing }}
  {{- toYaml $existing.data | nindent 2 }}
  {{- else if eq $kind "user" }}
  username: {{ b64enc "admin" }}
  password: {{ randAlphaNum 32 | b64enc }}
  {{- else if eq $kind "tls" }}
  {{- include "weir.newCertificate" (dict "purpose" "listener" "hosts" (concat $service (list $pods "localhost"))) | nindent 2 }}
  {{- else }}
  {{- include "weir.newCertificate" (dict "purpose" "peer" "hosts" (list $pods)) | nindent 2 }}
  {{- end }}
{{- end }}
{{- end }}
