package readable_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/readable"
)

func FuzzADiffHoldsBothTextsWhole(f *testing.F) {
	f.Add("a.go", "func a() {\n\treturn \"é\"\n}\n", "func a() {\r\n\treturn 1 // x\n}")
	f.Add("a.sh", "key=[redacted]\nsame\n", "key=[redacted]\nsame\n")
	f.Add("", "", "\n")
	f.Fuzz(func(t *testing.T, file, before, after string) {
		before, after = strings.ToValidUTF8(before, ""), strings.ToValidUTF8(after, "")
		arguments := `{"file_path":` + action.String(file) + `,"new_string":` + action.String(after) + `,"old_string":` + action.String(before) + `}`
		for _, field := range new(readable.Page).Fields("Edit", arguments.InOrder("")) {
			if field.NewKey == "" {
				continue
			}
			var was, is []string
			for _, line := range field.Block.Lines {
				if line.Role != readable.Added {
					was = append(was, line.Text())
					require.Len(t, was, line.Old)
				}
				if line.Role != readable.Removed {
					is = append(is, line.Text())
					require.Len(t, is, line.New)
				}
				require.False(t, line.Role == readable.Kept && strings.Contains(line.Text(), action.MaskText), "a masked value is shown as unchanged")
				for _, piece := range line.Pieces {
					require.True(t, utf8.ValidString(piece.Text), "a character is cut apart")
				}
			}
			require.Equal(t, [2]string{before, after}, [2]string{strings.Join(was, ""), strings.Join(is, "")})
		}
	})
}

func FuzzAPatchIsShownAsItWasWritten(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@ f\n a\n-b c\n+b d\n\n\\ No newline at end of file\n")
	f.Add("diff\r\n@@ -0,0 +1 @@\r\n+a\r\n@@ -5,2 +6 @@\n--- b\n-c\n+++ d")
	f.Add("x\n@@ -1 +1 @@\n-a\n+b\n+c\n")
	f.Fuzz(func(t *testing.T, text string) {
		block := new(readable.Page).Patch(text)
		if block == nil {
			return
		}
		var shown strings.Builder
		for _, line := range block.Lines {
			written := line.Sign + line.Text()
			shown.WriteString(written)
			if !strings.HasPrefix(written, "--- ") && !strings.HasPrefix(written, "+++ ") {
				require.Equal(t, strings.HasPrefix(written, "-"), line.Role == readable.Removed, written)
				require.Equal(t, strings.HasPrefix(written, "+"), line.Role == readable.Added, written)
			}
		}
		require.Equal(t, text, shown.String())
	})
}
