package accesstest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/policy/revision"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	countedPolicy = policy + "limits: [{name: reads, tool: read, max: 1000, per: 1h}]\n"
	guardedPolicy = countedPolicy + "changes: {require: [{role: security}]}\n"
)

func TestEveryWayOfChangingSomethingIsClassified(t *testing.T) {
	t.Parallel()
	ways := formActions(t)
	for _, route := range newWorld(t).Routes {
		// Forward auth is /check under any method.
		if !slices.Contains([]string{http.MethodGet, http.MethodHead, echo.RouteNotFound}, route.Method) && !strings.HasPrefix(route.Path, forwardAuth) {
			ways = append(ways, route.Method+" "+route.Path)
		}
	}
	classified := slices.Concat(slices.Collect(maps.Values(harmless))...)
	for _, w := range widenings {
		assert.False(t, slices.ContainsFunc(slices.Collect(maps.Values(harmless)), func(list []string) bool { return slices.Contains(list, w.way) }), "%s is in both tables", w.way)
		classified = append(classified, w.way)
	}
	for _, way := range ways {
		assert.True(t, slices.Contains(classified, way), "%s is not classified. Could an admin widen what runs with it? See changes_table_test.go", way)
	}
	for _, way := range classified {
		assert.True(t, slices.Contains(ways, way), "%s is classified, but does not exist", way)
	}
}

// formActions names every page.Action in the pages' source, since the router knows only their page.
func formActions(t *testing.T) (names []string) {
	add := func(key ast.Expr) {
		name, _, _ := strings.Cut(types.ExprString(key), "(")
		names = append(names, name)
	}
	isAction := func(kind ast.Expr) bool { return kind != nil && types.ExprString(kind) == "page.Action" }
	require.NoError(t, filepath.WalkDir("../pages", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CompositeLit:
				if table, ok := node.Type.(*ast.MapType); ok && isAction(table.Value) {
					for _, entry := range node.Elts {
						add(entry.(*ast.KeyValueExpr).Key)
					}
				}
			case *ast.AssignStmt:
				entry, isEntry := node.Lhs[0].(*ast.IndexExpr)
				if value, ok := node.Rhs[0].(*ast.CompositeLit); ok && isEntry && isAction(value.Type) {
					add(entry.Index)
				}
			}
		}
		return err
	}))
	return names
}

// guarded is a world whose policy can be given changes. Its admin holds the role security too, as does sam.
type guarded struct {
	*world
	sam portaltest.Caller
}

func newGuarded(t *testing.T) guarded {
	w := newWorld(t)
	sam := w.Approver("sam", "security")
	w.callers[admin] = w.Person("ada", portaltest.AdminGroup, "security")
	return guarded{w, sam}
}

func (g guarded) publishDirectly(source string) int {
	version, err := g.Administration.Publish(g.t.Context(), identity.CommandLine, []byte(source), 0)
	require.NoError(g.t, err)
	return version
}

// prepare makes what a request names while no approval is needed, and then turns changes on.
func (g guarded) prepare(k kind, path, body string) (string, string) {
	next := g.publishDirectly(countedPolicy) + 1
	digest := func(source string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(revision.Plain(source)))) }
	body = strings.NewReplacer("{version}", strconv.Itoa(next), "{wider_source}", url.QueryEscape(widerPolicy), "{wider_digest}", digest(widerPolicy),
		"{earlier_source}", url.QueryEscape(policy), "{earlier_digest}", digest(policy)).Replace(body)
	fill := g.filler(k)
	path, body = fill(path), fill(body)
	g.publishDirectly(guardedPolicy)
	return path, body
}

// powers lists, straight from the tables, all that lets calls run. Restraints lists what stops them.
const (
	powers = `SELECT 'policy ' || version FROM policies
		UNION ALL SELECT concat_ws(' ', 'mapping', role, group_name, email, person_id, expires_at) FROM role_mappings
		UNION ALL SELECT 'key ' || id FROM client_keys
		UNION ALL SELECT 'client ' || name FROM clients
		UNION ALL SELECT 'observation ' || id FROM observations
		UNION ALL SELECT 'given back ' || execution_id FROM limit_entries WHERE returned`
	restraints = `SELECT 'pause ' || id FROM pauses
		UNION ALL SELECT 'suspension ' || id FROM people WHERE suspended_at IS NOT NULL
		UNION ALL SELECT 'unlinked ' || person_id FROM chat_accounts WHERE method = 'removed'
		UNION ALL SELECT 'revoked ' || id FROM client_keys WHERE revoked_at IS NOT NULL
		UNION ALL SELECT 'passkey ' || id FROM passkeys
		UNION ALL SELECT 'denial ' || id FROM approvals WHERE denied_until IS NOT NULL`
)

// watch returns a function that lists how what can run has widened since.
func (g guarded) watch() func() []string {
	read := func(query string) (rows []string) {
		require.NoError(g.t, g.SQL.Query(g.t.Context()).Raw(query).Scan(&rows).Error)
		return rows
	}
	without := func(all, known []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(row string) bool { return slices.Contains(known, row) })
	}
	powersBefore, restraintsBefore := read(powers), read(restraints)
	return func() []string {
		return append(without(read(powers), powersBefore), without(restraintsBefore, read(restraints))...)
	}
}

func TestEachWideningWaitsForSomeoneElse(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	spec := portaltest.Decode[struct {
		Paths map[string]map[string]struct{ Responses map[string]struct{} }
	}](g.Nobody().Get("/api/openapi.json"))
	for _, w := range widenings {
		method, authors := http.MethodPost, []kind{admin}
		if strings.HasPrefix(w.path, "/api/") {
			var pattern string
			method, pattern, _ = strings.Cut(w.way, " ")
			authors = append(authors, adminKey)
			assert.Contains(t, spec.Paths[strings.ReplaceAll(pattern, ":id", "{id}")][strings.ToLower(method)].Responses, "202", w.way)
		}
		for _, k := range authors {
			cell := w.way + ", from " + kindNames[k]
			path, body := g.prepare(k, w.path, w.body)
			widened := g.watch()
			reply := withContentType(g.callers[k], path).Do(method, path, body)
			id, isPage := strings.CutPrefix(reply.Header.Get("Location"), "/approvals/")
			if !isPage {
				require.Equal(t, http.StatusAccepted, reply.Status, "%s: %.300s", cell, reply.Body)
				id = portaltest.Decode[api.PendingChange](reply).ApprovalID
			}
			if k == admin {
				g.callers[admin].Decide(id, api.Approve, "").Problem(http.StatusForbidden, api.CodeNotEligible)
			}
			assert.Empty(t, widened(), "%s did not wait", cell)
			applied := g.sam.Approve(id)
			assert.Equal(t, api.StatusConsumed, applied.Status, "%s: %s", cell, applied.Summary)
			assert.NotEmpty(t, widened(), "%s was approved, yet did nothing", cell)
		}
	}
}

// This holds whatever the tables say of a route, and for reads too.
func TestNoRouteLetsAnAdminWidenAnythingAlone(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	g.publishDirectly(guardedPolicy)
	for _, r := range slices.Concat(apiRows, pageRows, machineRows) {
		method, pattern, _ := strings.Cut(r.route, " ")
		path, body := cmp.Or(r.path, pattern), r.body
		if placeholder.MatchString(path + body) {
			path, body = g.prepare(admin, path, body)
		}
		widened := g.watch()
		reply := withContentType(g.callers[admin], path).Do(method, path, body)
		require.NoError(t, reply.Err)
		assert.Less(t, reply.Status, http.StatusInternalServerError, "%s: %.300s", r.route, reply.Body)
		assert.Empty(t, widened(), r.route)
		if slices.Contains(harmless[onlyNarrows], r.route) {
			assert.Equal(t, r.want[admin], reply.Status, "%s only narrows, so it must not wait", r.route)
		}
	}
}
