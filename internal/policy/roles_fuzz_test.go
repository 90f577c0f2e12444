package policy_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/policy"
)

// An export of what a file gave must give the same mappings again, or applying it would change someone's role.
func FuzzRolesSurviveAnExport(f *testing.F) {
	f.Add("mappings:\n  - {role: Approver, group: Finance}\n  - role: security\n    email: dana@example.com\n    expires_at: 2030-01-02T03:04:05.5+02:00\n")
	f.Add("\uFEFFmappings:\r\n- {role: a, group: \"null\"}\r\n- {role: b, group: \"x, y: \\u2028 #\\t\\xe9\"}\r\n")
	f.Add("mappings:\n- {role: a, group: 012, expires_at: 9999-12-31T23:00:00Z}\n- {role: a, group: True}\n")
	f.Add("mappings:\n")
	f.Fuzz(func(t *testing.T, source string) {
		entries, err := policy.ParseRoles([]byte(source))
		if err != nil {
			require.Empty(t, entries)
			return
		}
		again, err := policy.ParseRoles([]byte(policy.FormatRoles(entries)))
		require.NoError(t, err)
		require.Len(t, again, len(entries))
		for i, entry := range entries {
			require.True(t, entry.Role != "" && (entry.Group == "") != (entry.Email == ""), "%+v", entry)
			entry.ExpiresAt, again[i].ExpiresAt = entry.ExpiresAt.UTC(), again[i].ExpiresAt.UTC()
			require.Equal(t, entry, again[i])
		}
	})
}
