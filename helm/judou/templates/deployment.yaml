{{- $server := .Values.server -}}
{{- $ontologyVolume := include "judou.ontologyVolume" . -}}
{{- $selector := include "judou.selector" . | fromYaml -}}
{{- $checksum := dict "checksum/ontologies" (toJson .Values.ontologies.files | sha256sum) -}}
apiVersion: apps/v1
kind: Deployment
{{ include "judou.metadata" (dict "root" .) }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int64 .Values.replicas }}
  {{- end }}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      {{- toYaml .Values.rollingUpdate | nindent 6 }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge dict $selector .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge $checksum .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "judou.podBasics" . | nindent 6 }}
      {{- /* The server gives up 5 seconds after the deadline, and gets 5 more to exit. */}}
      terminationGracePeriodSeconds: {{ add $server.preStopSeconds $server.drainSeconds $server.deadlineSeconds 10 }}
      containers:
        - name: judou
          {{- include "judou.containerBasics" (list . (include "judou.servingTag" .)) | nindent 10 }}
          args: [serve]
          env:
            {{- include "judou.env" . | nindent 12 }}
          ports:
            - name: http
              containerPort: 8000
          {{- /* The port opens only once the models are warm, which can take minutes. */}}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 3
          {{- /* Patient, because restarting a busy pod overloads the rest. */}}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          {{- with $server.preStopSeconds }}
          lifecycle:
            preStop:
              sleep:
                seconds: {{ int64 . }}
          {{- end }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.models.volume }}
            - {name: models, mountPath: /models, readOnly: true}
            {{- end }}
            {{- if $ontologyVolume }}
            - {name: ontologies, mountPath: /ontologies, readOnly: true}
            {{- end }}
      volumes:
        {{- /* Several workers share their metrics here. */}}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        {{- with .Values.models.volume }}
        - name: models
          {{- toYaml . | nindent 10 }}
        {{- end }}
        {{- with $ontologyVolume }}
        - name: ontologies
          {{- . | nindent 10 }}
        {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      {{- $ownRevision := dict "labelSelector" (dict "matchLabels" $selector) "matchLabelKeys" (list "pod-template-hash") }}
      topologySpreadConstraints:
        {{- range . }}
        {{- merge dict . $ownRevision | list | toYaml | nindent 8 }}
        {{- end }}
      {{- end }}
      {{- $placement := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" }}
      {{- include "judou.given" $placement | indent 6 }}
