# Programs that scripts/install could not put on the system are in .tools/bin.
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# The linter caches findings with their paths. A cache shared with another
# checkout would replay that one's, which the configuration does not recognise.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: bench build demo dist editor faults fuzz generate lint test test-agents test-installed test-mcp test-quick tools

build:
	go build -o bin/portal ./cmd/portal

demo: build
	@scripts/install postgres || echo "The portal will download a PostgreSQL of its own." >&2
	bin/portal demo

dist:
	@scripts/dist $(PLATFORMS)

generate:
	go tool templ generate

editor:
	@scripts/install node
	scripts/editor build

tools:
	@scripts/install cc postgres chromium node curl golangci-lint mailpit pgbouncer docker-compose traefik helm promtool

lint:
	@scripts/install golangci-lint node
	scripts/editor check
	scripts/sdk-typescript lint
	scripts/sdk-python lint
	go tool templ generate -check
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted" >&2; exit 1; }
	go vet ./...
	.tools/bin/golangci-lint run ./...

WITH_POSTGRES := go run ./internal/testkit/pgtest/withpostgres

test: tools lint
	$(WITH_POSTGRES) go test -race -timeout 30m ./...

# For the edit loop: the rules, the use cases and the API, with no browser, no outside program and no race detector.
QUICK ?= ./client ./web/api ./web/accesstest $(addprefix ./internal/,action policy/... approval gate/... review/... admin identity/...)
test-quick:
	@scripts/install postgres
	$(WITH_POSTGRES) go test $(QUICK)

# Apart from test, because it compiles everything again without cgo.
test-installed: tools
	go test -tags installed -count 1 -timeout 30m -run EveryWayOfInstalling -v ./internal/demo

# Apart from test, because it installs several hundred megabytes of other people's programs.
test-agents: test-mcp
	@scripts/install postgres node
	$(WITH_POSTGRES) go test -tags agents -count 1 -timeout 30m ./internal/testkit/agents

# The MCP conformance suite and the newest TypeScript SDK, through the proxy.
test-mcp:
	@scripts/install postgres node
	npm ci --prefix internal/adapter/mcp/testdata/peers
	$(WITH_POSTGRES) go test -tags agents -count 1 -timeout 30m -run TestPeers ./internal/adapter/mcp

BENCH ?= .
BASE ?= a5826ec
bench:
	@scripts/install postgres
	scripts/bench '$(BASE)' '$(BENCH)'

APPROVALS ?= 10000
ROUNDS ?= 3
faults:
	@scripts/install postgres
	go test -count 1 -timeout 3h -v ./internal/testkit/faults -approvals $(APPROVALS) -rounds $(ROUNDS)

FUZZTIME ?= 30s
fuzz:
	@grep -rEo --include '*_test.go' --exclude-dir node_modules '^func Fuzz[A-Za-z]+' client internal web | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x "./$${file%/*}" || exit; done
