# Prometheus alert rules for Countersign. Name this file in rule_files, or set the chart's monitoring.alerts.
groups:
  - name: countersign
    rules:
      - alert: CountersignDown
        expr: absent(countersign_waiters)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of the portal is reporting. If none is running, every gated call is refused.

      # A replica always serves the first metric, and serves the second only if it can read the database.
      - alert: CountersignDatabaseUnreachable
        expr: countersign_waiters unless countersign_sealer_lag_seconds
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The replica {{ $labels.instance }} cannot read its database, so it releases no call.

      - alert: CountersignRequestsFailing
        expr: sum without (instance, pod, route) (rate(countersign_http_request_seconds_count{status="503", route!="/readyz"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The portal keeps answering 503. Look for "request failed" in its log, and check the database and the sign-in provider.

      - alert: CountersignSealerLagging
        expr: max without (instance, pod) (countersign_sealer_lag_seconds) > 5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Audit events are not being sealed, so they could be changed unnoticed. Look for "could not seal" in the portal's log.

      - alert: CountersignNotificationsStuck
        expr: max without (instance, pod) (countersign_notification_queue_depth) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.channel }} queue has not emptied for 15 minutes. The admin pages list what failed.

      - alert: CountersignTooManyPending
        expr: sum without (instance, pod) (rate(countersign_gate_results_total{code="too_many_pending"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A client has as many pending requests as it may, so its new ones are refused. Decide or cancel some.

      - alert: CountersignGatewayThrottled
        expr: sum without (instance, pod, route) (rate(countersign_http_request_seconds_count{status="429", route=~"/api/v1/(check|consume|forward-auth.*)"}[2m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A gateway keeps getting 429. It is past its share or its limit of pending requests, or its key is wrong.
