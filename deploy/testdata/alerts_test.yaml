# Each alert is quiet at the first time, and fires once at the second.
rule_files: [../helm/countersign/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'countersign_waiters{instance="a"}', values: 0+0x5 stale}
      - {series: 'countersign_waiters{instance="b"}', values: 0+0x10 stale}
    alert_rule_test:
      - {alertname: CountersignDown, eval_time: 10m}
      - alertname: CountersignDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of the portal is reporting. If none is running, every gated call is refused.

  - interval: 1m
    input_series:
      - {series: 'countersign_waiters{instance="a"}', values: 0+0x20}
      - {series: 'countersign_waiters{instance="b"}', values: 0+0x20}
      - {series: 'countersign_sealer_lag_seconds{instance="a"}', values: 0+0x20}
      - {series: 'countersign_sealer_lag_seconds{instance="b"}', values: 0+0x5 stale}
    alert_rule_test:
      - {alertname: CountersignDatabaseUnreachable, eval_time: 7m}
      - alertname: CountersignDatabaseUnreachable
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, instance: "b"}
            exp_annotations:
              summary: The replica b cannot read its database, so it releases no call.

  - interval: 1m
    input_series:
      - {series: 'countersign_http_request_seconds_count{instance="a", route="/readyz", status="503"}', values: 0+9x30}
      - {series: 'countersign_http_request_seconds_count{instance="a", route="/api/v1/check", status="403"}', values: 0+9x30}
      - {series: 'countersign_http_request_seconds_count{instance="a", route="/api/v1/check", status="503"}', values: 0 1+0x10 2+1x18}
      - {series: 'countersign_http_request_seconds_count{instance="b", route="/api/v1/consume", status="503"}', values: 0+0x11 1+1x18}
    alert_rule_test:
      - {alertname: CountersignRequestsFailing, eval_time: 10m}
      - alertname: CountersignRequestsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, status: "503"}
            exp_annotations:
              summary: The portal keeps answering 503. Look for "request failed" in its log, and check the database and the sign-in provider.

  - interval: 1m
    input_series:
      - {series: 'countersign_sealer_lag_seconds{instance="a"}', values: 0.2 30 0.2+0x5 60+60x5}
      - {series: 'countersign_sealer_lag_seconds{instance="b"}', values: 0.2 30 0.2+0x5 60+60x5}
    alert_rule_test:
      - {alertname: CountersignSealerLagging, eval_time: 7m}
      - alertname: CountersignSealerLagging
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Audit events are not being sealed, so they could be changed unnoticed. Look for "could not seal" in the portal's log.

  - interval: 1m
    input_series:
      - {series: 'countersign_notification_queue_depth{instance="a", channel="email"}', values: 4+0x10 0 4+0x10 0+0x10}
      - {series: 'countersign_notification_queue_depth{instance="a", channel="slack"}', values: 0+0x10 1+0x20}
    alert_rule_test:
      - {alertname: CountersignNotificationsStuck, eval_time: 20m}
      - alertname: CountersignNotificationsStuck
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, channel: "slack"}
            exp_annotations:
              summary: The slack queue has not emptied for 15 minutes. The admin pages list what failed.

  - interval: 1m
    input_series:
      - {series: 'countersign_gate_results_total{instance="a", code="pending"}', values: 0+9x30}
      - {series: 'countersign_gate_results_total{instance="a", code="too_many_pending"}', values: 0+0x10 1+1x18}
    alert_rule_test:
      - {alertname: CountersignTooManyPending, eval_time: 10m}
      - alertname: CountersignTooManyPending
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, code: "too_many_pending"}
            exp_annotations:
              summary: A client has as many pending requests as it may, so its new ones are refused. Decide or cancel some.

  - interval: 1m
    input_series:
      - {series: 'countersign_http_request_seconds_count{instance="a", route="/auth/login", status="429"}', values: 0+9x40}
      - {series: 'countersign_http_request_seconds_count{instance="a", route="/api/v1/check", status="429"}', values: 0+0x10 1+1x28}
    alert_rule_test:
      - {alertname: CountersignGatewayThrottled, eval_time: 20m}
      - alertname: CountersignGatewayThrottled
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, status: "429"}
            exp_annotations:
              summary: A gateway keeps getting 429. It is past its share or its limit of pending requests, or its key is wrong.
