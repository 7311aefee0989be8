{{- if .Values.dashboard.enabled -}}
apiVersion: v1
kind: ConfigMap
{{ include "judou.metadata" (dict "root" . "suffix" "dashboard" "labels" .Values.dashboard.labels) }}
data:
  judou.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
