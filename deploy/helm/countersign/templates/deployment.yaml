apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "countersign.name" . }}
  labels: {{- include "countersign.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ .Values.strategy }}
    {{- if eq .Values.strategy "RollingUpdate" }}
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
    {{- end }}
  selector:
    matchLabels: {{- include "countersign.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "countersign.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # A Service named "portal" would otherwise add variables that start with PORTAL_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: portal
          image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve]
          envFrom:
            - secretRef:
                name: {{ quote .Values.existingSecret }}
          env: {{- include "countersign.environment" . | trim | nindent 12 }}
          ports:
            - {name: public, containerPort: 8080}
            - {name: internal, containerPort: 8081}
          # The portal migrates before it answers. This gives it half an hour.
          startupProbe:
            httpGet: {path: /healthz, port: internal}
            periodSeconds: 2
            failureThreshold: 900
          # It does not ask the database, since a restart would not bring that back.
          livenessProbe:
            httpGet: {path: /healthz, port: internal}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: internal}
            periodSeconds: 5
            timeoutSeconds: 4
          lifecycle:
            # The Services take a moment to stop sending requests to a pod that is ending.
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts: {{- toYaml .Values.volumeMounts | nindent 12 }}
      volumes: {{- toYaml .Values.volumes | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "countersign.selector" . | nindent 14 }}
