package policy

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// RoleEntry is one mapping in a file of roles. ExpiresAt is zero if it has no end.
type RoleEntry struct {
	Role, Group, Email string
	ExpiresAt          time.Time
}

// ParseRoles reads a file of role mappings. The portal checks their names and addresses. Its error is Errors.
func ParseRoles(source []byte) (entries []RoleEntry, err error) {
	r := reader{noun: "roles file", needs: "a list under `mappings`"}
	if root := r.document(source); root != nil {
		given := field{&r, "the roles file", root}.mapping(keys{"mappings": func(f field) {
			if !isNull(f.node) {
				entries = each(field{&r, "a mapping", f.node}, field.roleEntry)
			}
		}})
		if given != nil && given["mappings"] == 0 {
			r.fail(root.Line, "the roles file needs %s", r.needs)
		}
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return entries, nil
}

func (f field) roleEntry() (entry RoleEntry) {
	given := f.mapping(keys{
		"role":       func(f field) { entry.Role = f.role() },
		"group":      func(f field) { entry.Group = f.text() },
		"email":      func(f field) { entry.Email = f.text() },
		"expires_at": func(f field) { entry.ExpiresAt = f.time() },
	})
	if given != nil && (given["role"] == 0 || (given["group"] == 0) == (given["email"] == 0)) {
		f.reject("needs a role, and either a group or an email")
	}
	return entry
}

// FormatRoles writes the file that ParseRoles reads, with one line for each mapping.
func FormatRoles(entries []RoleEntry) string {
	if len(entries) == 0 {
		return "mappings: []\n"
	}
	var file strings.Builder
	file.WriteString("mappings:\n")
	for _, entry := range entries {
		line := "role: " + yamlScalar(entry.Role)
		if entry.Group != "" {
			line += ", group: " + yamlScalar(entry.Group)
		} else {
			line += ", email: " + yamlScalar(entry.Email)
		}
		if !entry.ExpiresAt.IsZero() {
			line += ", expires_at: " + entry.ExpiresAt.UTC().Format(time.RFC3339Nano)
		}
		fmt.Fprintf(&file, "  - {%s}\n", line)
	}
	return file.String()
}

var plainScalar = lazy.Regexp(`^[a-zA-Z][\w.@+-]*$`)

// yamlScalar quotes as Go does, which YAML reads the same way and which escapes what a terminal would hide.
func yamlScalar(text string) string {
	if plainScalar().MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
