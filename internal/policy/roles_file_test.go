package policy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

func TestAFileOfRolesReadsBackAsItWasWritten(t *testing.T) {
	entries := []policy.RoleEntry{{Role: "finance", Email: "sam+cover@example.com", ExpiresAt: time.Date(2027, 1, 15, 17, 0, 0, 1000, time.UTC)}}
	for _, group := range []string{"Finance", "null", "007", "CN=Pay, DC=example", `DOM\\"pay" #1`, "*", "!ops", "Zahlungsprüfung", "{a: b}"} {
		entries = append(entries, policy.RoleEntry{Role: "lead", Group: group})
	}
	file := policy.FormatRoles(entries)
	for _, saved := range []string{file, "\uFEFF" + strings.ReplaceAll(file, "\n", " \r\n\r\n"), strings.ReplaceAll(file, "role: lead", "Role: LEAD")} {
		read, err := policy.ParseRoles([]byte(saved))
		require.NoError(t, err)
		require.Equal(t, entries, read)
	}
	none, err := policy.ParseRoles([]byte(policy.FormatRoles(nil)))
	require.NoError(t, err)
	require.Empty(t, none)
}

func TestMistakesInAFileOfRolesNameTheirLine(t *testing.T) {
	for file, mistake := range map[string]string{
		"# nothing\n":               "line 1: the roles file is empty",
		"{}":                        "line 1: the roles file needs a list",
		"roles: []":                 `line 1: unknown key "roles"`,
		"mappings:\n- {role: lead}": "line 2: a mapping: needs a role, and either",
		"mappings:\n- {role: lead, group: a, email: a@example.com}":   "line 2: a mapping: needs a role, and either",
		"mappings:\n- {role: lead, group: a, expires: 90d}":           `line 2: unknown key "expires"`,
		"mappings:\n- {role: lead, group: a, expires_at: }":           "line 2: expires_at: has no value",
		"mappings:\n- {role: lead, group: a, expires_at: 2027-01-15}": "is not a date and time with an offset",
	} {
		_, err := policy.ParseRoles([]byte(file))
		require.ErrorContains(t, err, mistake, file)
	}
}
