{{- /* Refuses values that would install, and then do harm. */ -}}
{{- $running := lookup "apps/v1" "StatefulSet" .Release.Namespace (include "weir.name" .) }}
{{- if and $running (lt (int .Values.replicas) (int $running.spec.replicas)) (ne (int .Values.removedDownTo) (int .Values.replicas)) }}
{{- fail (printf "Lowering replicas from %v would stop nodes that may hold the only majority of some records. Run `weir cluster remove` for each node above %v, and then upgrade with --set removedDownTo=%v" $running.spec.replicas .Values.replicas .Values.replicas) }}
{{- end }}

{{- if eq (include "weir.tlsSecret" .) (include "weir.peerTlsSecret" .) }}
{{- fail "secrets.tls and secrets.peerTls must differ, since whatever the peers' authority signs can read and write everything" }}
{{- end }}

{{- $own := list "node_id" "peers" "peer_listen" "enable_sasl" "bootstrap_user" "tls_cert_file" "tls_key_file" "peer_tls_cert_file" "peer_tls_key_file" "peer_tls_ca_file" }}
{{- range $own }}
{{- if hasKey $.Values.settings . }}
{{- fail (printf "settings.%s is set by the chart; see docs/operating/kubernetes.md" .) }}
{{- end }}
{{- end }}
{{- if and .Values.rack.enabled (hasKey .Values.settings "rack") }}
{{- fail "settings.rack would put every node into one rack; set rack.enabled=false if that is meant" }}
{{- end }}

{{- if and .Values.settings.tls_client_ca_file (ne (.Values.settings.tls_client_auth | default "") "optional") (eq (include "weir.httpScheme" .) "https") }}
{{- fail "Probes show no client certificate, so settings.tls_client_ca_file needs tls_client_auth: optional, or http in plaintext_listeners" }}
{{- end }}
