{{/* A StatefulSet's name has to leave room for the hash in its pods' labels. */}}
{{- define "weir.name" -}}
{{- $name := ternary .Release.Name (printf "%s-weir" .Release.Name) (contains "weir" .Release.Name) -}}
{{- if gt (len $name) 52 }}{{ fail (printf "The name %s is over 52 characters; choose a shorter release name" $name) }}{{ end -}}
{{ $name }}
{{- end }}

{{- define "weir.selector" -}}
app.kubernetes.io/name: weir
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "weir.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "weir.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Where clients start. */}}
{{- define "weir.host" -}}
{{ include "weir.name" . }}.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}

{{/* Each pod has a name below it. */}}
{{- define "weir.podDomain" -}}
{{ include "weir.name" . }}-nodes.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}

{{- define "weir.peers" -}}
{{- range $index := until (int .Values.replicas) -}}
{{- $id := add1 $index -}}
{{ if $index }},{{ end }}{{ $id }}@{{ include "weir.name" $ }}-{{ $id }}.{{ include "weir.podDomain" $ }}:{{ $.Values.ports.peer }}
{{- end -}}
{{- end }}

{{- define "weir.userSecret" }}{{ .Values.secrets.user | default (printf "%s-user" (include "weir.name" .)) }}{{ end }}
{{- define "weir.tlsSecret" }}{{ .Values.secrets.tls | default (printf "%s-tls" (include "weir.name" .)) }}{{ end }}
{{- define "weir.peerTlsSecret" }}{{ .Values.secrets.peerTls | default (printf "%s-peer-tls" (include "weir.name" .)) }}{{ end }}

{{- define "weir.httpScheme" -}}
{{- $plaintext := .Values.settings.plaintext_listeners | default "" | nospace | splitList "," -}}
{{ ternary "http" "https" (has "http" $plaintext) }}
{{- end }}

{{- define "weir.container" -}}
image: {{ printf "%s:%s" (required "Name your image in image.repository; docs/operating/kubernetes.md says how to build it" .Values.image.repository) (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The data of a secret with a new authority, whose key is thrown away, and one certificate for the given hosts. */}}
{{- define "weir.newCertificate" -}}
{{- $authority := genCA (printf "Weir %s authority" .purpose) 3650 -}}
{{- $certificate := genSignedCert (printf "Weir %s" .purpose) nil .hosts 3650 $authority -}}
ca.crt: {{ b64enc $authority.Cert }}
tls.crt: {{ b64enc $certificate.Cert }}
tls.key: {{ b64enc $certificate.Key }}
{{- end }}
