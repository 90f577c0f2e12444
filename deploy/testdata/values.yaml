image: {repository: registry.example.com/countersign, tag: "1"}
url: https://approvals.example.com
oidc: {issuer: https://example.okta.com, clientID: countersign}
existingSecret: portal-secrets
admins: [you@example.com, "group:portal-admins"]
trustedProxies: [10.0.0.0/8]
settings: {PORTAL_RETENTION: 90d, PORTAL_MAX_PENDING: 2000000}
ingress: {enabled: true, className: traefik, tlsSecret: approvals-tls}
monitoring: {serviceMonitor: true, alerts: true, labels: {release: prometheus}}
