# docs/deployment.md has an example. No secret belongs in this file.

# Required: your build of the repository's Dockerfile.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: the address that people use, such as https://approvals.example.com.
url: ""

# Required: the portal's registration with your sign-in provider.
oidc:
  issuer: ""
  clientID: ""

# Required: a Secret in the release's namespace. Each of its keys becomes a variable.
# It must hold PORTAL_DATABASE_URL and PORTAL_SECRET_KEY.
existingSecret: ""

# Email addresses, or group:NAME.
admins: []

# The addresses or CIDR ranges of your ingress controller's pods. Without them, all visitors share one rate limit.
trustedProxies: []

# Other variables that are not secret, from docs/settings.md and docs/monitoring.md.
settings:
  PORTAL_LOG_JSON: true

replicas: 2

# Recreate stops the old version before the new one migrates the database.
# RollingUpdate leaves no gap, and is safe only while the image stays the same.
strategy: Recreate

# A pod needs up to 5 seconds to leave the Services, 20 for its requests in flight, and a few more to stop.
terminationGracePeriodSeconds: 90

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# It leads to the public address only, on the host of url.
ingress:
  enabled: false
  className: ""
  tlsSecret: ""
  # Let the controller wait 90 seconds for a reply.
  annotations: {}

# Both need the Prometheus Operator.
monitoring:
  serviceMonitor: false
  alerts: false
  # The labels by which your Prometheus selects them.
  labels: {}

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

# For files such as your database's CA certificate.
volumes: []
volumeMounts: []
