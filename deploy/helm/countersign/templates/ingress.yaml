{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.url).hostname | lower | quote }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "countersign.name" . }}
  labels: {{- include "countersign.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "countersign.name" . }}
                port: {name: http}
{{- end }}
