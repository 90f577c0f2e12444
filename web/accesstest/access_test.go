// Package accesstest sends every route of the portal a valid request from every kind of caller.
package accesstest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// kind is a kind of caller. The requests that rows act on are the client's, and name the approver's role.
type kind int

const (
	nobody kind = iota
	noRole
	approver
	auditor
	admin
	client
	otherClient
	adminKey
	kinds
)

var kindNames = [kinds]string{"nobody", "no role", "approver", "auditor", "admin", "client", "other client", "admin key"}

// answers is the status that each kind of caller gets, in the order above.
type answers [kinds]int

// row is one route. Names in braces, in its path and body, stand for things that the world makes afresh.
type row struct {
	// route is the method and the pattern, as the router has them.
	route string
	// path is needed only where the pattern has parameters.
	path, body string
	want       answers
}

func everyone(status int) (want answers) {
	for k := range want {
		want[k] = status
	}
	return want
}

func TestEveryRouteIsInTheTable(t *testing.T) {
	t.Parallel()
	var routed, listed []string
	for _, route := range newWorld(t).Routes {
		if route.Method != echo.RouteNotFound {
			routed = append(routed, route.Method+" "+route.Path)
		}
	}
	for _, r := range slices.Concat(apiRows, pageRows, machineRows, forwardAuthRows()) {
		listed = append(listed, r.route)
	}
	for _, route := range routed {
		assert.True(t, slices.Contains(listed, route), "%s has no row: add one that says who may use it", route)
	}
	for _, route := range listed {
		assert.True(t, slices.Contains(routed, route), "%s has a row, but no route", route)
	}
}

func TestEachCallerGetsOnlyWhatIsTheirs(t *testing.T) {
	t.Parallel()
	for name, rows := range map[string][]row{"API": apiRows, "pages": pageRows, "machines": machineRows, "forward auth": forwardAuthRows()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for _, r := range rows {
				for k := range kinds {
					w.try(r, k)
				}
			}
		})
	}
}

func withContentType(caller portaltest.Caller, path string) portaltest.Caller {
	switch {
	case !strings.HasPrefix(path, "/api/"):
		return caller.With("Content-Type", "application/x-www-form-urlencoded")
	case strings.HasPrefix(path, forwardAuth):
		return caller.With("Content-Type", "application/json")
	default:
		return caller
	}
}

func (w *world) try(r row, k kind) {
	method, pattern, _ := strings.Cut(r.route, " ")
	caller, fill := w.callers[k], w.filler(k)
	path, body := fill(cmp.Or(r.path, pattern)), fill(r.body)
	before := w.changes()
	reply := withContentType(caller, path).Do(method, path, body)
	require.NoError(w.t, reply.Err)

	cell := r.route + ", from " + kindNames[k]
	assert.Equal(w.t, r.want[k], reply.Status, "%s: %.300s", cell, reply.Body)
	if reply.Status >= http.StatusBadRequest {
		assert.Equal(w.t, before, w.changes(), "%s was refused, yet changed something", cell)
	}
	if k == nobody || k == noRole || k == otherClient {
		assert.False(w.t, strings.Contains(reply.Body, confidential), "%s shows a request that is not theirs", cell)
	}
}
