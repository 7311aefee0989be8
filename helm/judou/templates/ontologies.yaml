{{- with .Values.ontologies.files -}}
apiVersion: v1
kind: ConfigMap
{{ include "judou.metadata" (dict "root" $ "suffix" "ontologies") }}
data:
  {{- range $name, $content := . }}
  {{- /* A byte that is not UTF-8 matches the replacement character. */}}
  {{- if regexMatch "\uFFFD" $content }}
  {{- fail (printf "ontologies.files: %s is not UTF-8; convert it, or put it on a volume" $name) }}
  {{- end }}
  {{ quote $name }}: {{ quote $content }}
  {{- end }}
{{- end }}
