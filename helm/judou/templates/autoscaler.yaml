{{- $autoscaling := .Values.autoscaling -}}
{{- if $autoscaling.enabled -}}
{{- if or (lt (int64 .Values.replicas) 1) (gt (int64 .Values.replicas) (int64 $autoscaling.maxReplicas)) -}}
{{- fail "with autoscaling, replicas must be between 1 and autoscaling.maxReplicas" -}}
{{- end -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "judou.metadata" (dict "root" .) }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "judou.name" . | quote }}
  minReplicas: {{ int64 .Values.replicas }}
  maxReplicas: {{ int64 $autoscaling.maxReplicas }}
  metrics:
    {{- if eq $autoscaling.metric "cpu" }}
    {{- /* The one container, so that an injected sidecar does not dilute the figure. */}}
    - type: ContainerResource
      containerResource:
        container: judou
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ int64 $autoscaling.cpuPercent }}
    {{- else }}
    - type: Pods
      pods:
        metric:
          name: judou_mean_queue_wait_seconds
        target:
          type: AverageValue
          averageValue: {{ int64 $autoscaling.queueWaitMilliseconds }}m
  {{- /* Waits grow far faster than load, so the ratio to the target asks for too many pods. */}}
  behavior:
    scaleUp:
      policies:
        - {type: Percent, value: 50, periodSeconds: 120}
    scaleDown:
      policies:
        - {type: Percent, value: 10, periodSeconds: 120}
    {{- end }}
{{- end }}
