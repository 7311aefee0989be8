{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" -}}
apiVersion: v1
kind: Pod
{{ include "judou.metadata" (dict "root" . "suffix" "test" "component" "test" "annotations" $hook) }}
spec:
  {{- include "judou.podBasics" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "judou.containerBasics" (list . (include "judou.servingTag" .)) | nindent 6 }}
      command:
        - python3
        - -c
        - {{ .Files.Get "files/smoke_test.py" | toRawJson }}
        - http://{{ include "judou.name" . }}:{{ int64 .Values.service.port }}
      {{- if .Values.apiKey.secretName }}
      env:
        {{- include "judou.apiKeyVariable" . | fromYaml | list | toYaml | nindent 8 }}
      {{- end }}
      resources:
        requests: {cpu: 10m, memory: 64Mi}
        limits: {memory: 64Mi}
  {{- include "judou.given" (pick .Values "nodeSelector" "tolerations") | indent 2 }}
