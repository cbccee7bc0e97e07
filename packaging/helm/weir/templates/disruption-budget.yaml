apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "weir.name" . }}
  {{- include "weir.metadata" . | nindent 2 }}
spec:
  # However large the cluster is, a topic has three replicas, and any two nodes may hold a majority of them.
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "weir.selector" . | nindent 6 }}
