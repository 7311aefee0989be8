{{- define "judou.trainingPod" -}}
{{- $training := .Values.training -}}
{{- $args := list -}}
{{- range $training.args -}}
{{- $args = append $args (replace "$" "$$" .) -}}
{{- end -}}
{{- /* torch would start a thread for each of the node's cores. */ -}}
{{- $defaults := dict
  "HOME" (dict "value" "/tmp")
  "OMP_NUM_THREADS" (dict "valueFrom" (dict "resourceFieldRef" (dict "resource" "requests.cpu")))
-}}
{{- $env := $training.env -}}
{{- range $env -}}
{{- $_ := unset $defaults .name -}}
{{- end -}}
{{- range $name, $variable := $defaults -}}
{{- $env = prepend $env (set $variable "name" $name) -}}
{{- end -}}
{{- $tag := $training.imageTag | default (print .Chart.AppVersion "-export") -}}
metadata:
  labels:
    {{- include "judou.podLabels" (list . "training") | nindent 4 }}
spec:
  {{- include "judou.podBasics" . | nindent 2 }}
  {{- /* The same pod keeps its checkpoints in /tmp, so a restart resumes. */}}
  restartPolicy: OnFailure
  containers:
    - name: train
      {{- include "judou.containerBasics" (list . $tag) | nindent 6 }}
      args:
        {{- concat $args (list "--model-store" "/models") | toYaml | nindent 8 }}
      workingDir: /tmp
      env:
        {{- toYaml $env | nindent 8 }}
      resources:
        {{- toYaml $training.resources | nindent 8 }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: models, mountPath: /models}
        {{- if $training.dataVolume }}
        - {name: data, mountPath: /data, readOnly: true}
        {{- end }}
  volumes:
    - name: tmp
      emptyDir: {}
    - name: models
      {{- toYaml .Values.models.volume | nindent 6 }}
    {{- with $training.dataVolume }}
    - name: data
      {{- toYaml . | nindent 6 }}
    {{- end }}
  {{- include "judou.given" (pick $training "nodeSelector" "tolerations") | indent 2 }}
{{- end -}}

{{- if .Values.training.enabled -}}
{{- if not (and .Values.models.volume .Values.training.args) -}}
{{- fail "training needs training.args, and models.volume to write to" -}}
{{- end -}}
{{- $pod := include "judou.trainingPod" . -}}
{{- /* A Job's pod cannot be changed, so another pod gets another name. */ -}}
{{- $suffix := printf "train-%s" (sha256sum $pod | trunc 8) -}}
apiVersion: batch/v1
kind: Job
{{ include "judou.metadata" (dict "root" . "suffix" $suffix "component" "training") }}
spec:
  backoffLimit: 2
  template:
    {{- $pod | nindent 4 }}
{{- end }}
