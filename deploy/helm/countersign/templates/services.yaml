# For people, Slack and the directory. Client keys do not work here.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "countersign.name" . }}
  labels: {{- include "countersign.labels" . | nindent 4 }}
spec:
  selector: {{- include "countersign.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: public}
---
# For gateways and Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "countersign.name" . }}-internal
  labels: {{- include "countersign.labels" . | nindent 4 }}
    app.kubernetes.io/component: internal
spec:
  selector: {{- include "countersign.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: internal}
