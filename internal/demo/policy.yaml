name: refund-desk
default:
  require: [{role: approver}]
  decide_within: 30m
  use_within: 10m
limits:
  - name: daily-small-refunds
    tool: issue_refund
    when: &small arguments.currency == "GBP" && arguments.amount_minor > 0 && arguments.amount_minor <= 2500
    sum: arguments.amount_minor
    max: 10000
    per: 24h
    by: [client]
rules:
  - name: no-customer-deletes
    tool: delete_customer
    effect: deny

  - name: small-refunds
    tool: issue_refund
    when: *small
    subject: arguments.order_id
    effect: allow
    title: &refund-title '"Refund " + money(arguments.amount_minor, arguments.currency) + " on " + arguments.order_id'
    redact: [/card_number]
    audience: refund-service

  - name: large-refunds
    tool: issue_refund
    when: arguments.amount_minor > 50000
    subject: arguments.order_id
    stages: [{require: [{role: support_lead}]}, {require: [{role: finance}]}]
    escalate: {after: 2m, to: director}
    title: *refund-title
    reason_code: LARGE_REFUND
    risk: critical
    decide_within: 2h
    use_within: 10m
    require_preconditions: [refunded_minor]
    redact: [/card_number]
    audience: refund-service
    editable: [/amount_minor]

  - name: refunds
    tool: issue_refund
    subject: arguments.order_id
    require: [{role: support_lead}]
    title: *refund-title
    reason_code: APPROVAL_THRESHOLD_EXCEEDED
    risk: high
    decide_within: 30m
    use_within: 10m
    report_within: 5m
    authority: resume_time
    require_preconditions: [refunded_minor]
    redact: [/card_number]
    audience: refund-service
    editable: [/amount_minor]
    allow_scope: true

  - name: order-notes
    tool: add_order_note
    title: '"Add a note to " + arguments.order_id'
    risk: low
    decide_within: 30m
    editable: [/text]
    remember: {same: [arguments.order_id], for: 1h, count: 10}
