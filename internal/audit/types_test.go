package audit_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/audit"
)

func TestEveryDeclaredTypeIsListed(t *testing.T) {
	var (
		inAudit   = regexp.MustCompile(`\bType += "(\w+)"`)
		elsewhere = regexp.MustCompile(`\baudit\.Type(?: += |\()"(\w+)"`)
		source    = os.DirFS("..")
		declared  []audit.Type
	)
	require.NoError(t, fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		declaration := elsewhere
		if strings.HasPrefix(path, "audit/") {
			declaration = inAudit
		}
		text, err := fs.ReadFile(source, path)
		for _, match := range declaration.FindAllSubmatch(text, -1) {
			declared = append(declared, audit.Type(match[1]))
		}
		return err
	}))
	require.ElementsMatch(t, declared, audit.Types(), "each type needs a label in types.go")
}
