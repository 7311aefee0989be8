# docs/operations.md explains installing, sizing and upgrading.

image:
  # No image is published: build one and name it here.
  repository: judou
  # Empty is the chart's appVersion, with -cuda when server.device is cuda. TAG@DIGEST works.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# With autoscaling, this is the least number.
replicas: 2
autoscaling:
  enabled: false
  maxReplicas: 10
  # cpu, or queueWait, which needs the rule in helm/prometheus-adapter-values.yaml.
  metric: cpu
  cpuPercent: 70
  queueWaitMilliseconds: 10

server:
  device: cpu
  # Request workers x threads CPUs, and memory for each worker.
  workers: 1
  threads: 1
  # A stopping pod waits preStopSeconds, gets SIGTERM, accepts work for drainSeconds more, and
  # answers what it has within deadlineSeconds. The grace period is worked out from the three.
  preStopSeconds: 5
  drainSeconds: 5
  deadlineSeconds: 20
# More variables, as in a container's env: any other setting in docs/serving.md.
env: []

# There is no CPU limit, because throttling would add to every waiting request's latency.
resources:
  requests:
    cpu: 1
    memory: 512Mi
  limits:
    memory: 1536Mi

apiKey:
  # A Secret that you have made. Without one the service is open to whoever can reach it.
  secretName: ""
  secretKey: api-key
  # An Ingress, a NodePort or a LoadBalancer needs a key, unless this says that none is meant.
  allowNone: false

models:
  # Any volume source that holds NAME/VERSION bundles. It is mounted read-only at /models.
  # For example: {persistentVolumeClaim: {claimName: judou-models}}
  volume: {}
  # Versions to serve instead of the highest. For example: {navigation: 2}
  pin: {}
  # The only punctuator to load. Empty loads punctuation and punctuation-large.
  punctuator: ""

ontologies:
  # Each domain's file, in /ontologies unless its path is absolute.
  # For example: {navigation: places.json}
  domains: {}
  # /ontologies is either these files, by name and content, or any volume source.
  files: {}
  volume: {}
  # The ontologies list every right value.
  complete: false
  # A file of names and jargon to keep whole, found in the same way as a domain's file.
  terms: ""

service:
  type: ClusterIP
  port: 8000
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  # Prefixes, so /punctuate covers the WebSocket /punctuate/stream. "/" would also publish the
  # demo page, /docs and /metrics, which need no key.
  paths: [/punctuate, /understand, /transcripts, /model/parse, /models]
  annotations: {}

networkPolicy:
  enabled: false
  # Peers that may connect: clients, the ingress controller and Prometheus.
  from:
    - podSelector: {}
  # Egress rules. The service makes no connections of its own, unless it sends traces.
  egress: []

# These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
serviceMonitor:
  enabled: false
  labels: {}
alerts:
  enabled: false
  labels: {}
# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# A Job that runs `judou-export ARGS --model-store /models`. It needs models.volume.
training:
  enabled: false
  # Empty is the chart's appVersion with -export, in image.repository.
  imageTag: ""
  # For example: [train, --task, understanding, --name, music, --data, /data/turns.jsonl]
  args: []
  # Any volume source. It is mounted read-only at /data.
  dataVolume: {}
  env: []
  # An estimate for the compact models.
  resources:
    requests:
      cpu: 2
      memory: 2Gi
    limits:
      memory: 4Gi
  nodeSelector: {}
  tolerations: []

rollingUpdate:
  maxSurge: 25%
  maxUnavailable: 0
podDisruptionBudget:
  enabled: true
  # A percentage is rounded up, so a node can always be drained.
  maxUnavailable: 10%
# The chart adds the selector to each.
topologySpreadConstraints:
  - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
runtimeClassName: ""
podAnnotations: {}
podLabels: {}

# Set the three ids to null where the platform assigns them.
podSecurityContext:
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
serviceAccount:
  annotations: {}
fullnameOverride: ""
