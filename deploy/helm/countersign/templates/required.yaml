{{- /* The schema cannot ask for these, because `helm lint` holds the default values to it. */ -}}
{{- $_ := required "image.repository: give your build of the portal's Dockerfile" .Values.image.repository }}
{{- $_ = required "image.tag: give the tag of your build" .Values.image.tag }}
{{- $_ = required "url: give the address that people use, such as https://approvals.example.com" .Values.url }}
{{- $_ = required "oidc.issuer: give your sign-in provider's issuer URL" .Values.oidc.issuer }}
{{- $_ = required "oidc.clientID: give the portal's client ID at your sign-in provider" .Values.oidc.clientID }}
{{- $_ = required "existingSecret: name a Secret that holds PORTAL_DATABASE_URL and PORTAL_SECRET_KEY" .Values.existingSecret }}
