{{/* The server's env. An empty setting is left out, but `env` still may not name it. */}}
{{- define "judou.env" -}}
{{- $pins := list -}}
{{- range $name, $version := .Values.models.pin -}}
{{- $pins = append $pins (printf "%s=%d" $name (int64 $version)) -}}
{{- end -}}
{{- $ontologies := list -}}
{{- range $domain, $file := .Values.ontologies.domains -}}
{{- $ontologies = append $ontologies (printf "%s=%s" $domain (include "judou.listPath" $file)) -}}
{{- end -}}
{{- $server := .Values.server -}}
{{- $settings := dict
  "JUDOU_PORT" "8000"
  "JUDOU_DEVICE" $server.device
  "JUDOU_WORKERS" (int64 $server.workers | toString)
  "JUDOU_THREADS" (int64 $server.threads | toString)
  "JUDOU_DEADLINE" (int64 $server.deadlineSeconds | toString)
  "JUDOU_DRAIN_DELAY" (int64 $server.drainSeconds | toString)
  "JUDOU_MODEL_STORE" (ternary "" "/models" (empty .Values.models.volume))
  "JUDOU_PIN" (join "," $pins)
  "JUDOU_PUNCTUATOR" .Values.models.punctuator
  "JUDOU_ONTOLOGY" (join "," $ontologies)
  "JUDOU_TERMS" (include "judou.listPath" (.Values.ontologies.terms | default ""))
  "JUDOU_COMPLETE_ONTOLOGY" (ternary "true" "" .Values.ontologies.complete)
-}}
{{- $env := list -}}
{{- range $name, $value := $settings -}}
{{- if $value -}}
{{- /* Kubernetes expands $(NAME) in a value, and reads $$ as $. */ -}}
{{- $env = append $env (dict "name" $name "value" (replace "$" "$$" $value)) -}}
{{- end -}}
{{- end -}}
{{- if .Values.apiKey.secretName -}}
{{- $env = append $env (include "judou.apiKeyVariable" . | fromYaml) -}}
{{- end -}}
{{- range .Values.env -}}
{{- if or (hasKey $settings .name) (eq .name "JUDOU_API_KEY") -}}
{{- fail (printf "env may not set %s; the chart sets it from server, models, ontologies or apiKey" .name) -}}
{{- end -}}
{{- end -}}
{{- concat $env .Values.env | toYaml -}}
{{- end -}}

{{/* Takes a file's name, which may be empty, and gives its path in the pod. */}}
{{- define "judou.listPath" -}}
{{- if . -}}
{{- ternary . (print "/ontologies/" .) (hasPrefix "/" .) -}}
{{- end -}}
{{- end -}}

{{/* The source of /ontologies, if there is one. */}}
{{- define "judou.ontologyVolume" -}}
{{- $ontologies := .Values.ontologies -}}
{{- if and $ontologies.files $ontologies.volume -}}
{{- fail "give ontologies.files or ontologies.volume, not both" -}}
{{- end -}}
{{- $named := dict "terms" $ontologies.terms -}}
{{- range $domain, $file := $ontologies.domains -}}
{{- $_ := set $named (print "domains." $domain) $file -}}
{{- end -}}
{{- range $value, $file := $named -}}
{{- if and $file (not (or (hasPrefix "/" $file) $ontologies.volume (hasKey $ontologies.files $file))) -}}
{{- fail (printf "ontologies.%s is %q, which is not in ontologies.files, and there is no ontologies.volume" $value $file) -}}
{{- end -}}
{{- end -}}
{{- if $ontologies.files -}}
{{- dict "configMap" (dict "name" (printf "%s-ontologies" (include "judou.name" .))) | toYaml -}}
{{- else if $ontologies.volume -}}
{{- toYaml $ontologies.volume -}}
{{- end -}}
{{- end -}}
