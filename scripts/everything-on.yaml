# Every optional part of the chart, for the tests and the rehearsal.
imagePullSecrets: [{name: registry}]
autoscaling: {enabled: true}
server: {workers: 2}
env:
  - {name: JUDOU_MAX_ITEMS, value: "64"}
apiKey: {secretName: judou-key}
models:
  volume:
    persistentVolumeClaim: {claimName: judou-models}
  pin: {navigation: 1}
ontologies:
  domains: {navigation: places.json}
  files:
    places.json: |
      ["官园批发市场", "人民广场"]
    terms.txt: |
      gRPC
  complete: true
  terms: terms.txt
service:
  annotations: {example.com/team: voice}
ingress: {enabled: true, className: nginx, host: judou.example.com, tlsSecretName: judou-tls}
networkPolicy:
  enabled: true
  egress:
    - ports: [{port: 4318}]
serviceMonitor:
  enabled: true
  labels: {release: monitoring}
alerts: {enabled: true}
dashboard: {enabled: true}
training:
  enabled: true
  args: [train, --task, understanding, --name, music, --data, /data/turns.jsonl]
  dataVolume:
    configMap: {name: turns}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: batch, operator: Exists}]
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: voice, operator: Exists}]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        preference:
          matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
podAnnotations: {example.com/team: voice}
podLabels: {team: voice}
serviceAccount:
  annotations: {example.com/team: voice}
