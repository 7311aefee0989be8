{{- $isPublic := or .Values.ingress.enabled (ne .Values.service.type "ClusterIP") -}}
{{- if and $isPublic (not (or .Values.apiKey.secretName .Values.apiKey.allowNone)) -}}
{{- fail "the service would be open to anyone outside the cluster; set apiKey.secretName, or apiKey.allowNone=true if that is meant" -}}
{{- end -}}
apiVersion: v1
kind: Service
{{ include "judou.metadata" (dict "root" . "annotations" .Values.service.annotations) }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "judou.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ int64 .Values.service.port }}
      targetPort: http
      appProtocol: http
