{{- $name := include "weir.name" . }}
{{- $scheme := include "weir.httpScheme" . | upper }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  {{- include "weir.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ $name }}-nodes
  # A pod's index is its node id, and those begin at 1.
  ordinals: {start: 1}
  # No node is ready before it has met its peers. Updates still go one pod at a time.
  podManagementPolicy: Parallel
  # Time for lanes to return to the node that has just come back, before the next one hands its own over.
  minReadySeconds: 10
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "weir.selector" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ $name }}
      # Their variables would begin with WEIR_, like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        {{- $restricted := dict "runAsNonRoot" true "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" (dict "type" "RuntimeDefault") }}
        {{- mergeOverwrite $restricted (.Values.podSecurityContext | default dict) | toYaml | nindent 8 }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- if .Values.oneNodePerMachine }}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  {{- include "weir.selector" . | nindent 18 }}
      {{- end }}
      topologySpreadConstraints:
        # Only a preference, since a machine without the label could otherwise take no pod.
        - topologyKey: {{ .Values.rack.nodeLabel | quote }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "weir.selector" . | nindent 14 }}
      {{- if .Values.rack.enabled }}
      initContainers:
        - name: rack
          {{- include "weir.container" . | nindent 10 }}
          command:
            - sh
            - -c
            - |
              {{- .Files.Get "rack.sh" | replace "$(" "$$(" | trim | nindent 14 }}
          env:
            - {name: MACHINE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: RACK_LABEL, value: {{ .Values.rack.nodeLabel | quote }}}
          volumeMounts:
            - {name: kubernetes, mountPath: /run/kubernetes, readOnly: true}
            - {name: rack, mountPath: /run/weir}
            - {name: tmp, mountPath: /tmp}
      {{- end }}
      containers:
        - name: weir
          {{- include "weir.container" . | nindent 10 }}
          command: [weir]
          args:
            - serve
            # Below the volume's root, which may hold lost+found and belong to root.
            - --data-dir=/var/lib/weir/data
            - --node-id=$(POD_INDEX)
            - --peers={{ include "weir.peers" . }}
            - --peer-listen=0.0.0.0:{{ .Values.ports.peer }}
            - --listen=0.0.0.0:{{ .Values.ports.kafka }}
            - --advertise=$(POD_NAME).{{ include "weir.podDomain" . }}:{{ .Values.ports.kafka }}
            - --http=0.0.0.0:{{ .Values.ports.http }}
            {{- if .Values.rack.enabled }}
            - --config=/run/weir/rack.yaml
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_INDEX, valueFrom: {fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}}}
            # Commands that are run in the pod log in with these two.
            - {name: WEIR_USER, valueFrom: {secretKeyRef: {name: {{ include "weir.userSecret" . | quote }}, key: username}}}
            - {name: WEIR_PASSWORD, valueFrom: {secretKeyRef: {name: {{ include "weir.userSecret" . | quote }}, key: password}}}
            - {name: WEIR_BOOTSTRAP_USER, value: "$(WEIR_USER):$(WEIR_PASSWORD)"}
            - {name: WEIR_ENABLE_SASL, value: "true"}
            - {name: WEIR_TLS_CERT_FILE, value: /etc/weir/tls/tls.crt}
            - {name: WEIR_TLS_KEY_FILE, value: /etc/weir/tls/tls.key}
            - {name: WEIR_PEER_TLS_CERT_FILE, value: /etc/weir/peer-tls/tls.crt}
            - {name: WEIR_PEER_TLS_KEY_FILE, value: /etc/weir/peer-tls/tls.key}
            - {name: WEIR_PEER_TLS_CA_FILE, value: /etc/weir/peer-tls/ca.crt}
            {{- if not (hasKey .Values.settings "console_tls_ca_file") }}
            - {name: WEIR_CONSOLE_TLS_CA_FILE, value: /etc/weir/tls/ca.crt}
            {{- end }}
            {{- if not (hasKey .Values.settings "shards") }}
            # Without a limit the JVM sees all the machine's cores, however few are the pod's.
            - {name: WEIR_SHARDS, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: "1"}}}
            {{- end }}
            {{- range $key, $value := .Values.settings }}
            {{- /* As JSON a large number keeps its digits. Kubernetes reads $$ as $, and would expand $(NAME). */}}
            {{- $text := ternary (toString $value) (toJson $value) (kindIs "string" $value) | replace "$" "$$" }}
            - {name: WEIR_{{ upper $key }}, value: {{ quote $text }}}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: kafka, containerPort: {{ .Values.ports.kafka }}}
            - {name: peer, containerPort: {{ .Values.ports.peer }}}
            - {name: http, containerPort: {{ .Values.ports.http }}}
          # /health answers during recovery too, so a long one is not cut short.
          startupProbe:
            httpGet: {path: /health, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /health, port: http, scheme: {{ $scheme }}}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /ready, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 2
          volumeMounts:
            - {name: data, mountPath: /var/lib/weir}
            - {name: tls, mountPath: /etc/weir/tls, readOnly: true}
            - {name: peer-tls, mountPath: /etc/weir/peer-tls, readOnly: true}
            # The compression libraries unpack native code there.
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.rack.enabled }}
            - {name: rack, mountPath: /run/weir, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: tls, secret: {secretName: {{ include "weir.tlsSecret" . | quote }}}}
        - {name: peer-tls, secret: {secretName: {{ include "weir.peerTlsSecret" . | quote }}}}
        - {name: tmp, emptyDir: {}}
        {{- if .Values.rack.enabled }}
        - {name: rack, emptyDir: {}}
        # Only the init container mounts it, so a running node has no token for the API.
        - name: kubernetes
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 600}
              - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ .Values.storage.size | quote }}}
