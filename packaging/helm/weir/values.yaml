# docs/operating/kubernetes.md explains these.

image:
  # No image is published. Build one from packaging/Dockerfile, and name it here.
  repository: ""
  # If empty, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Changing it takes `weir cluster add` or `weir cluster remove` too.
replicas: 3
# To lower replicas, remove the nodes that go from the cluster, and then give the new number here too.
removedDownTo: 0

clusterDomain: cluster.local
ports:
  kafka: 9092
  peer: 9093
  http: 9644

storage:
  size: 20Gi
  # If empty, the cluster's default.
  className: ""

# A node runs one shard for each core that it requests.
resources:
  requests: {cpu: 2, memory: 2Gi}
  limits: {memory: 2Gi}

# Names of existing secrets. The chart makes each that is not named, and keeps it through upgrades.
secrets:
  # With username and password: the first superuser.
  user: ""
  # With tls.crt, tls.key and ca.crt: for Kafka clients and HTTP.
  tls: ""
  # With the same keys: between nodes. Its authority must sign nothing else.
  peerTls: ""

# Makes the zone of a pod's machine its rack. The pods need a ClusterRole that reads nodes for it.
rack:
  enabled: true
  nodeLabel: topology.kubernetes.io/zone

# Never put two nodes on one machine. Switch it off only to try the chart on a small cluster.
oneNodePerMachine: true
nodeSelector: {}
tolerations: []
priorityClassName: ""
podAnnotations: {}
podSecurityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  # A secret with the username and password of a user who may describe the cluster, topics and groups.
  userSecret: ""
  interval: 30s
  labels: {}

# Node settings by name, such as default_topic_partitions or oidc_issuer.
settings: {}

extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
