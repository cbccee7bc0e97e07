apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "weir.name" . }}
  {{- include "weir.metadata" . | nindent 2 }}
automountServiceAccountToken: false
{{- if .Values.rack.enabled }}
{{- $role := printf "%s:%s:rack" .Release.Namespace (include "weir.name" .) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role | quote }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "weir.name" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
