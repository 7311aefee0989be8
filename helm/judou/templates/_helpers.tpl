{{/* 48 characters leave room for the training Job's suffix within a label's 63. */}}
{{- define "judou.name" -}}
{{- $name := ternary .Release.Name (printf "%s-judou" .Release.Name) (contains "judou" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 48 | trimSuffix "-" -}}
{{- end -}}

{{/* Takes (list $ COMPONENT). The component keeps other pods out of the Service. */}}
{{- define "judou.podLabels" -}}
app.kubernetes.io/name: judou
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "judou.selector" -}}
{{- include "judou.podLabels" (list . "server") -}}
{{- end -}}

{{/* Takes a dict of root, and any of suffix, component, labels and annotations. */}}
{{- define "judou.metadata" -}}
{{- $root := .root -}}
{{- $labels := include "judou.podLabels" (list $root (.component | default "server")) | fromYaml -}}
{{- $_ := set $labels "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- $_ := set $labels "app.kubernetes.io/managed-by" $root.Release.Service -}}
{{- $_ := set $labels "helm.sh/chart" (printf "judou-%s" $root.Chart.Version | replace "+" "_") -}}
metadata:
  name: {{ list (include "judou.name" $root) .suffix | compact | join "-" | quote }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels:
    {{- merge $labels (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{/* Those of a dict's fields that are not empty. */}}
{{- define "judou.given" -}}
{{- range $field, $value := . }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* What every pod of the chart has in its spec. */}}
{{- define "judou.podBasics" -}}
serviceAccountName: {{ include "judou.name" . | quote }}
automountServiceAccountToken: false
{{- /* A Service named judou would otherwise set JUDOU_PORT=tcp://... */}}
enableServiceLinks: false
{{- include "judou.given" (dict "securityContext" .Values.podSecurityContext "imagePullSecrets" .Values.imagePullSecrets) }}
{{- end -}}

{{/* What every container has. Takes (list $ TAG). */}}
{{- define "judou.containerBasics" -}}
{{- $image := (first .).Values.image -}}
image: {{ printf "%s:%s" $image.repository (last .) | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end -}}

{{- define "judou.servingTag" -}}
{{- $suffix := ternary "-cuda" "" (eq .Values.server.device "cuda") -}}
{{- .Values.image.tag | default (print .Chart.AppVersion $suffix) -}}
{{- end -}}

{{- define "judou.apiKeyVariable" -}}
name: JUDOU_API_KEY
valueFrom:
  secretKeyRef:
    name: {{ .Values.apiKey.secretName | quote }}
    key: {{ .Values.apiKey.secretKey | quote }}
{{- end -}}
