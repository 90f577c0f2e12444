package cli_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
)

func TestRolesAreKeptInAFile(t *testing.T) {
	d := desk.Open(t, desk.RefundRule(desk.ByLead))
	admin, id := terminalOf(t, d.Admin), d.Granted(desk.RefundOf(1))
	present := admin.prints("roles", "show")
	require.Equal(t, "mappings:\n  - {role: lead, group: lead}\n", present)
	require.Contains(t, admin.prints("roles", "apply", save(t, present)), "nothing was changed")

	require.Contains(t, admin.exits(1, "roles", "apply", save(t, ""), "--allow-empty").Stdout, "is empty")
	require.Contains(t, admin.exits(1, "roles", "apply", save(t, "mappings:\n")).Stderr, "--allow-empty")
	require.Contains(t, terminalOf(t, d.Agent).exits(1, "roles", "apply", save(t, present)).Stderr, "Only an admin")

	cover := "mappings:\n  - {role: lead, email: cal@example.com, expires_at: " + time.Now().UTC().Add(time.Hour).Format(time.RFC3339) + "}\n"
	file := save(t, cover+"  - {role: lead, group: gone, expires_at: 2020-01-01 09:00 +01:00}\n")
	require.Regexp(t, `(?s)would add 1, change 0, remove 1 .*\+  lead  cal@example.com  until .*-  lead  group lead\n.*has passed.*group gone.*match nobody`,
		admin.prints("roles", "apply", file, "--dry-run"))
	d.WantStatus(id, client.StatusGranted)

	require.Len(t, parse[client.RoleMappingDifference](t, admin.prints("roles", "apply", file, "--json")).Removed, 1)
	d.WantStale(id, client.CodeAuthorityRevoked)
	require.Equal(t, cover, admin.prints("roles", "show"))
	require.Contains(t, admin.prints("roles", "apply", save(t, "mappings: []"), "--allow-empty"), "removed 1")
}
