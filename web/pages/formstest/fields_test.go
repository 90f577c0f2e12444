package formstest

import (
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/templates/ui"
)

// eachTemplate visits the source of every template.
func eachTemplate(t *testing.T, visit func(name, source string)) {
	templates := os.DirFS("../../../templates")
	require.NoError(t, fs.WalkDir(templates, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".templ") {
			return err
		}
		source, err := fs.ReadFile(templates, name)
		visit(name, string(source))
		return err
	}))
}

func TestEveryTextFieldAndNoOtherIsGivenBack(t *testing.T) {
	t.Parallel()
	require.Equal(t, []ui.TypedText{{Label: "Ticket number", Text: "17"}}, ui.TypedIn(url.Values{"ticket_number": {"17"}, "form_id": {"one"}}))

	field := regexp.MustCompile(`<(?:input|textarea|select|button)\s[^>]*\bname="(\w+)"[^>]*>`)
	untyped := regexp.MustCompile(`^<select|^<button|type="(hidden|checkbox|radio)"`)
	// The first two belong to filters, and the client is typed on one page and hidden on another.
	exempt, fields := regexp.MustCompile(`^(seen|suspended|client)$`), 0
	eachTemplate(t, func(name, source string) {
		for _, found := range field.FindAllStringSubmatch(source, -1) {
			fields++
			takesText, sent := !untyped.MatchString(found[0]), "yes"
			if takesText {
				sent = "some text"
			}
			givenBack := len(ui.TypedIn(url.Values{found[1]: {sent}})) > 0
			assert.True(t, givenBack == takesText || exempt.MatchString(found[1]), "%s: %s", name, found[0])
		}
	})
	require.NotZero(t, fields)
}
