package pages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const editCall = `{"tool":"Edit","arguments":{"file_path":"/app/refund.go",
	"old_string":"// Refund pays a customer back.\nfunc Refund(amount int) error {\n\tif amount > 100 {\n\t\treturn errors.New(\"too much for one agent to refund without a person looking at it\")\n\t}\n",
	"new_string":"// Refund pays a customer back.\nfunc Refund(amount int) error {\n\tif amount > 5000 {\r\n+\t\treturn nil \u202e\n\t}",
	"edits":[{"oldText":"retries = 3","newText":"retries = 30","dry_run":false}],
	"command":"for f in *.log; do gzip \"$f\"; done # tidy up\nrm -rf /tmp/build ",
	"sql":"UPDATE orders SET status = 'refunded' WHERE id = 42;",
	"patch":"--- a/README\n+++ b/README\n@@ -10,2 +10,2 @@\n Limits\n-Up to 100 a day\n+Up to 5000 a day\n","all":true}}`

func TestAnEditIsShownAsADiffInTheOrderSent(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	b := d.browse(path(d.agent.Open(editCall)))
	require.Equal(t, []string{"file_path", "old_string → new_string", "edits", "command", "sql", "patch", "all"}, b.Texts("#call > .fields > div > dt"))
	require.Subset(t, b.Texts("#call del"), []string{"100", "3"})
	require.Subset(t, b.Texts("#call ins"), []string{"5000", "30"})
	require.Subset(t, b.Texts("#call .s-keyword"), []string{"func", "for", "UPDATE"})
	require.Contains(t, b.Texts("#call .escape"), "⟨U+000D⟩")
	require.Contains(t, b.Text("#call"), "The new text has no newline at its end.")

	require.NotContains(t, b.Text("#call"), `"all":true`)
	b.Click("#call .raw summary")
	require.Contains(t, b.Text("#call .raw pre"), `{"all":true,"command":`)
	require.Contains(t, b.Text("#call .raw pre"), `nil \u202e`)
	b.Inspect("readable")
}

func TestTheOrderSentIsNoPartOfTheCall(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.agent.Open(`{"tool":"t","arguments":{"b":1,"a":2}}`)
	require.Equal(t, id, d.agent.Ask(`{"tool":"t","arguments":{"a":2,"b":1}}`).Want(http.StatusOK).Approval().ApprovalID)
	require.Contains(t, d.read(d.sam, path(id)).text("call"), "b 1 a 2")

	batch := d.agent.Open(`{"kind":"batch","members":[{"action_id":"m","tool":"t","arguments":{"z":1,"password":"hunter22","a":2}}]}`)
	require.Contains(t, d.read(d.sam, path(batch)).text("call"), `z 1 password "[redacted: password]" a 2`)
}

func TestARowWithNoTitleHasASummary(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	id := d.agent.Open(`{"tool":"Write","arguments":{"content":"` + strings.Repeat(`line\n`, 150_000) + `","file_path":"/app/a.txt","password":"hunter22"}}`)
	const summary = "file_path: /app/a.txt, content: line …, password: [redacted: password]"
	require.Contains(t, d.read(d.sam, "/").text("request-"+id), summary)
	require.Equal(t, "Write · "+summary, d.Admin.Approval(id).Headline)
	require.Less(t, len(d.sam.Get(path(id)).Want(http.StatusOK).Body), 2<<20, "a text past the bound is a plain string")

	titled := d.Admin.Approval(d.agent.Open(refund("ord_1", 0)))
	require.Equal(t, titled.Title, titled.Headline)
}
