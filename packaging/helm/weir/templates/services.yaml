# Leads a client to a node that is ready, which then tells it the address of each.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}
  {{- include "weir.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "weir.selector" . | nindent 4 }}
  ports:
    - {name: kafka, port: {{ .Values.ports.kafka }}, targetPort: kafka}
    - {name: http, port: {{ .Values.ports.http }}, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "weir.name" . }}-nodes
  {{- include "weir.metadata" . | nindent 2 }}
    app.kubernetes.io/component: nodes
spec:
  clusterIP: None
  # A node becomes ready only once it has reached its peers by these names.
  publishNotReadyAddresses: true
  selector:
    {{- include "weir.selector" . | nindent 4 }}
  ports:
    - {name: kafka, port: {{ .Values.ports.kafka }}, targetPort: kafka}
    - {name: peer, port: {{ .Values.ports.peer }}, targetPort: peer}
    - {name: http, port: {{ .Values.ports.http }}, targetPort: http}
