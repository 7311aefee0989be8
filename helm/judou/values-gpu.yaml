# One NVIDIA GPU for each pod. Nothing has run on a GPU: the memory here is an estimate.
server:
  device: cuda
resources:
  requests:
    cpu: 2
    memory: 2Gi
  limits:
    memory: 4Gi
    nvidia.com/gpu: 1
tolerations:
  - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
# An extra pod would wait for ever on a cluster with no GPU to spare.
rollingUpdate:
  maxSurge: 0
  maxUnavailable: 1
# A busy GPU does not show in CPU use.
autoscaling:
  metric: queueWait
