{{- define "countersign.environment" -}}
{{- $own := dict
  "PORTAL_LISTEN" ":8080"
  "PORTAL_INTERNAL_LISTEN" ":8081"
  "PORTAL_URL" .Values.url
  "PORTAL_OIDC_ISSUER" .Values.oidc.issuer
  "PORTAL_OIDC_CLIENT_ID" .Values.oidc.clientID
  "PORTAL_ADMINS" (join "," .Values.admins)
  "PORTAL_TRUSTED_PROXIES" (join "," .Values.trustedProxies)
-}}
{{- $required := list "PORTAL_DATABASE_URL" "PORTAL_SECRET_KEY" -}}
{{- $secret := concat $required (list
  "PORTAL_OLD_SECRET_KEYS" "PORTAL_OIDC_CLIENT_SECRET" "PORTAL_SCIM_TOKEN" "PORTAL_SMTP_URL" "PORTAL_TEAMS_WEBHOOK_URL"
  "PORTAL_SLACK_BOT_TOKEN" "PORTAL_SLACK_SIGNING_SECRET" "PORTAL_SLACK_APP_TOKEN"
  "OTEL_EXPORTER_OTLP_HEADERS" "OTEL_EXPORTER_OTLP_TRACES_HEADERS"
) -}}
{{- /* Naming these keys keeps a pod from starting without them. With no database URL, it would try to run a database of its own. */ -}}
{{- range $required }}
- name: {{ . }}
  valueFrom:
    secretKeyRef:
      name: {{ $.Values.existingSecret | quote }}
      key: {{ . }}
{{- end }}
{{- range $name, $value := $own }}
{{- if $value }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- range $name, $value := .Values.settings }}
{{- if has $name $secret }}
{{- fail (printf "settings.%s is a secret: put it in the Secret that existingSecret names" $name) }}
{{- else if hasKey $own $name }}
{{- fail (printf "settings.%s is set by the chart: see its values.yaml" $name) }}
{{- end }}
- name: {{ quote $name }}
  {{- /* Helm would print a large number with an exponent. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end -}}
