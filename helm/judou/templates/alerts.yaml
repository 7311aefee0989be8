{{- if .Values.alerts.enabled -}}
{{- /* The Prometheus Operator names a job after its Service. */ -}}
{{- $release := printf "namespace=%q, job=%q" .Release.Namespace (include "judou.name" .) -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "judou.metadata" (dict "root" . "labels" .Values.alerts.labels) }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace "$release" $release | fromYaml | toYaml | nindent 2 }}
{{- end }}
