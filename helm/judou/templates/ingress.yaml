{{- $ingress := .Values.ingress -}}
{{- if $ingress.enabled -}}
{{- $host := required "ingress.host is needed" $ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "judou.metadata" (dict "root" . "annotations" $ingress.annotations) }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecretName }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range $ingress.paths }}
          - path: {{ quote . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "judou.name" $ | quote }}
                port: {name: http}
          {{- end }}
{{- end }}
