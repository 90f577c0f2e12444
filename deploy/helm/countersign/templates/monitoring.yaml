{{- $labels := merge (include "countersign.labels" . | fromYaml) .Values.monitoring.labels | toYaml }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "countersign.name" . }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "countersign.selector" . | nindent 6 }}
      app.kubernetes.io/component: internal
  endpoints:
    - {port: http, path: /metrics}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "countersign.name" . }}
  labels: {{- $labels | nindent 4 }}
spec: {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
