package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestPublishingAPolicy(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	const path, source = "/api/v1/policy", "# Ours\r\ndefault: {effect: deny}\r\n"
	admin, agent, auditor := portal.Admin, portal.Client("agent"), portal.Approver("dana", "approver", "auditor")
	agent.Get(path).Problem(http.StatusForbidden, client.CodeForbidden)
	require.Contains(t, auditor.Get(path+"?version=1").Want(http.StatusOK).Body, "name: initial")
	for _, caller := range []portaltest.Caller{agent, auditor} {
		caller.Do(http.MethodPut, path, source).Problem(http.StatusForbidden, client.CodeForbidden)
	}
	mistakes := admin.Do(http.MethodPut, path, "rules:\n  - name: a\n    efect: deny\n").Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	require.Equal(t, 3, mistakes.Errors[0].Line)
	for _, bad := range []string{"", "\xff\xfe", "name: a\x00"} {
		admin.Do(http.MethodPut, path, bad).Problem(http.StatusUnprocessableEntity, client.CodeInvalidPolicy)
	}

	first := admin.Get(path).Want(http.StatusOK)
	editing, statuses := admin.With("If-Match", first.Header.Get("ETag")), make(chan int)
	for range 4 {
		go func() { statuses <- editing.Do(http.MethodPut, path, source).Status }()
	}
	require.ElementsMatch(t, []int{200, 412, 412, 412}, []int{<-statuses, <-statuses, <-statuses, <-statuses})
	for _, tag := range []string{`"0"`, `"3"`, `""`, "latest"} {
		admin.With("If-Match", tag).Do(http.MethodPut, path, source).Problem(http.StatusPreconditionFailed, client.CodeVersionConflict)
	}
	require.Equal(t, source, admin.Get(path).Body)
	require.Equal(t, first.Body, admin.Get(path+"?version=1").Body)
	admin.Get(path+"?version=3").Problem(http.StatusNotFound, client.CodeNotFound)
	require.JSONEq(t, `{"version":3}`, admin.With("If-Match", `W/"2"`).Do(http.MethodPut, path, source).Body)
	require.Equal(t, 2, portal.Count("events WHERE type = 'policy_published'"))
}
