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
      # Imports run one way, as docs/architecture.md draws them. Each rule keeps some layers from those above them:
      #   cmd > demo, app > web, templates > notify > gate, review, admin > lifecycle > store, identity > audit
      #     > approval > policy > action > platform
      rules:
        tests-only:
          list-mode: lax
          files: ["!${base-path}/internal/testkit/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/testkit, desc: it is for tests }
        below-wiring:
          list-mode: lax
          files: ["${base-path}/{web,templates,static}/**", "${base-path}/internal/{notify,evidence,gate,review,admin,lifecycle,store,identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/cmd, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/app$, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/app/, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/internal/demo, desc: imports run one way }
        below-web:
          list-mode: lax
          files: ["${base-path}/internal/{notify,evidence,gate,review,admin,lifecycle,store,identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/web, desc: imports run one way }
            - { pkg: github.com/countersign-portal/countersign/templates, desc: imports run one way }
        below-notify:
          list-mode: lax
          files: ["${base-path}/internal/{gate,review,admin,lifecycle,store,identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/notify, desc: imports run one way }
        use-cases:
          list-mode: lax
          files: ["${base-path}/internal/{gate,review,admin,lifecycle,store,identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/gate, desc: what use cases share belongs in lifecycle }
            - { pkg: github.com/countersign-portal/countersign/internal/review, desc: what use cases share belongs in lifecycle }
            - { pkg: github.com/countersign-portal/countersign/internal/admin, desc: what use cases share belongs in lifecycle }
        below-lifecycle:
          list-mode: lax
          files: ["${base-path}/internal/{store,identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/lifecycle, desc: imports run one way }
        below-store:
          list-mode: lax
          files: ["${base-path}/internal/{identity,audit}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/store, desc: imports run one way }
        channels:
          list-mode: lax
          files: ["${base-path}/internal/**", "!${base-path}/internal/{app,testkit}/**", "!${base-path}/internal/notify/*/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/notify/, desc: only the wiring names a channel }
        pure:
          list-mode: lax
          files: ["${base-path}/internal/{action,policy,approval}/**", "${base-path}/internal/platform/{visible,problem}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: this package does no I/O }
            - { pkg: database/sql, desc: this package does no I/O }
            - { pkg: gorm.io, desc: this package does no I/O }
            - { pkg: github.com/jackc, desc: this package does no I/O }
            - { pkg: github.com/labstack, desc: this package does no I/O }
            - { pkg: github.com/danielgtaylor/huma, desc: this package does no I/O }
          allow:
            - github.com/countersign-portal/countersign/internal/action
            - github.com/countersign-portal/countersign/internal/policy
            - github.com/countersign-portal/countersign/internal/approval
            - github.com/countersign-portal/countersign/internal/platform/visible
            - github.com/countersign-portal/countersign/internal/platform/problem
            - github.com/countersign-portal/countersign/internal/platform/lazy
        pure-no-http:
          list-mode: lax
          files: ["${base-path}/internal/{action,policy,approval}/**", "!$test"]
          deny:
            - { pkg: net/http, desc: this package does no I/O }
        below-approval:
          list-mode: lax
          files: ["${base-path}/internal/{policy,action}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/approval, desc: imports run one way }
        below-policy:
          list-mode: lax
          files: ["${base-path}/internal/action/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign/internal/policy, desc: imports run one way }
        platform:
          list-mode: lax
          files: ["${base-path}/internal/platform/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: the platform knows nothing of approvals }
          allow:
            - github.com/countersign-portal/countersign/internal/platform
        client:
          list-mode: lax
          files: ["${base-path}/client/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: the client stands alone }
          allow:
            - github.com/countersign-portal/countersign/client
        through-the-client:
          list-mode: lax
          files: ["${base-path}/internal/{adapter,cli}/**", "!$test"]
          deny:
            - { pkg: github.com/countersign-portal/countersign, desc: reach the portal through the client }
            - { pkg: gorm.io, desc: reach the portal through the client }
            - { pkg: github.com/jackc, desc: reach the portal through the client }
          allow:
            - github.com/countersign-portal/countersign/client
            - github.com/countersign-portal/countersign/internal/action
            - github.com/countersign-portal/countersign/internal/policy
            - github.com/countersign-portal/countersign/internal/approval
            - github.com/countersign-portal/countersign/internal/platform/visible
            - github.com/countersign-portal/countersign/internal/platform/problem
            - github.com/countersign-portal/countersign/internal/platform/lazy
            - github.com/countersign-portal/countersign/internal/platform/loopback
            - github.com/countersign-portal/countersign/internal/platform/tether
            - github.com/countersign-portal/countersign/internal/adapter
            - github.com/countersign-portal/countersign/internal/cli
