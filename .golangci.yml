version: "2"

run:
  relative-path-mode: gomod
  allow-serial-runners: true
  build-tags: [installed]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [bodyclose, depguard, durationcheck, errorlint, misspell, nilerr, rowserrcheck, unconvert]
  exclusions:
    generated: strict
    rules:
      # Test helpers close bodies in t.Cleanup, where the linter cannot follow.
      - { path: _test\.go$, linters: [bodyclose] }
  settings:
    depguard:
      # Imports run one way. Each rule keeps a layer from the ones below it:
      #   cmd > demo, app > web, notify > gate > identity, store > audit, database > approval > policy > mask > action
      rules:
        tests-only:
          list-mode: lax
          files: ["!$test", "!${base-path}/internal/testkit/**"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/testkit, desc: it is for tests }
        below-wiring:
          list-mode: lax
          files:
            - "${base-path}/{web,templates,static}/**"
            - "${base-path}/internal/{notify,report,restore,gate,identity,store,audit,database}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/cmd, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/app$, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/app/, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/demo, desc: imports run one way }
        below-web:
          list-mode: lax
          files:
            - "${base-path}/internal/{report,restore,gate,identity,store,audit,database}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/web, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/templates, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/notify, desc: imports run one way }
        below-gate:
          list-mode: lax
          files:
            - "${base-path}/internal/{identity,store,audit,database}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/gate, desc: imports run one way }
        below-store:
          list-mode: lax
          files:
            - "${base-path}/internal/{audit,database}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/identity, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/store, desc: imports run one way }
        pure:
          list-mode: lax
          files:
            - "${base-path}/internal/{action,mask,policy,approval,visible}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: this package is pure }
            - { pkg: database/sql, desc: this package is pure }
            - { pkg: gorm.io, desc: this package is pure }
            - { pkg: github.com/jackc, desc: this package is pure }
            - { pkg: net/http, desc: this package is pure }
            - { pkg: github.com/labstack, desc: this package is pure }
            - { pkg: github.com/danielgtaylor/huma, desc: this package is pure }
          allow:
            - github.com/countersign-portal/countersign/internal/action
            - github.com/countersign-portal/countersign/internal/mask
            - github.com/countersign-portal/countersign/internal/policy
            - github.com/countersign-portal/countersign/internal/approval
            - github.com/countersign-portal/countersign/internal/visible
            - github.com/countersign-portal/countersign/internal/problem
        problem:
          list-mode: strict
          files: ["${base-path}/internal/{problem,loopback}/**", "!$test"]
          allow: [$gostd]
        below-approval:
          list-mode: lax
          files:
            - "${base-path}/internal/{policy,action}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/approval, desc: imports run one way }
        below-policy:
          list-mode: lax
          files:
            - "${base-path}/internal/action/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/policy, desc: imports run one way }
        client:
          list-mode: lax
          files:
            - "${base-path}/client/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: the client stands alone }
          allow:
            - github.com/countersign-portal/countersign/client
        through-the-client:
          list-mode: lax
          files:
            - "${base-path}/internal/{gateway,mcpproxy,hook,cli}/**"
            - "!$test"
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: reach the portal through the client }
            - { pkg: gorm.io, desc: reach the portal through the client }
            - { pkg: github.com/jackc, desc: reach the portal through the client }
          allow:
            - github.com/countersign-portal/countersign/client
            - github.com/countersign-portal/countersign/internal/action
            - github.com/countersign-portal/countersign/internal/mask
            - github.com/countersign-portal/countersign/internal/policy
            - github.com/countersign-portal/countersign/internal/approval
            - github.com/countersign-portal/countersign/internal/visible
            - github.com/countersign-portal/countersign/internal/problem
            - github.com/countersign-portal/countersign/internal/loopback
            - github.com/countersign-portal/countersign/internal/gateway
            - github.com/countersign-portal/countersign/internal/mcpproxy
            - github.com/countersign-portal/countersign/internal/hook
            - github.com/countersign-portal/countersign/internal/cli
