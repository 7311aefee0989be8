apiVersion: v1
kind: ServiceAccount
{{ include "judou.metadata" (dict "root" . "annotations" .Values.serviceAccount.annotations) }}
automountServiceAccountToken: false
