{{- if .Values.networkPolicy.enabled -}}
{{- $testPod := dict "podSelector" (dict "matchLabels" (include "judou.podLabels" (list . "test") | fromYaml)) -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "judou.metadata" (dict "root" .) }}
spec:
  podSelector:
    matchLabels:
      {{- include "judou.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - port: http
      {{- /* The test pod also keeps this list from being empty, which would admit everyone. */}}
      from:
        {{- append .Values.networkPolicy.from $testPod | toYaml | nindent 8 }}
  {{- include "judou.given" (pick .Values.networkPolicy "egress") | indent 2 }}
{{- end }}
