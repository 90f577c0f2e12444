package mask_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
)

var (
	unmark  = strings.NewReplacer("«", "", "»", "")
	marks   = regexp.MustCompile(`«[^»]*»`)
	anyMask = regexp.MustCompile(`\[redacted: [\w ]+\]`)
)

func hide(name, text string) (shown string, found []mask.Secret) {
	var finder mask.Finder
	shown, _ = finder.JSON(name, action.String(text)).Text()
	return shown, finder.Found
}

func TestExactlyWhatIsLabelledIsHidden(t *testing.T) {
	t.Parallel()
	t.Logf("%d secrets, %d ordinary values, %d disguises", len(secrets), len(ordinary), len(disguises))
	for _, s := range slices.Concat(secrets, ordinary, disguises) {
		shown, _ := hide(s.name, unmark.Replace(s.marked))
		want := anyMask.ReplaceAllString(marks.ReplaceAllString(s.marked, "█"), "█")
		assert.Equal(t, want, anyMask.ReplaceAllString(shown, "█"), "%s: %s", s.name, s.marked)
	}
}

func TestAValueGoesByTheNameThatJSONGivesIt(t *testing.T) {
	t.Parallel()
	for given, want := range map[action.JSON]action.JSON{
		`{"max_tokens":100,"password":123456,"token":12345678}`: `{"max_tokens":100,"password":"[redacted: password]","token":12345678}`,
		`{"password":"x@example.com","to":"x@example.com"}`:     `{"password":"[redacted: password]","to":"x@example.com"}`,
		`{"Authorization":["Bearer abcdefgh"]}`:                 `{"Authorization":["Bearer [redacted: credential]"]}`,
		`["--token","abcdefgh","production"]`:                   `["--token","[redacted: token]","production"]`,
		`[{"name":"API_KEY","value":"abcdefgh"}]`:               `[{"name":"API_KEY","value":"[redacted: key]"}]`,
		`{"secret":{"delete":"production"}}`:                    `{"secret":{"delete":"production"}}`,
	} {
		assert.Equal(t, want, mask.JSON(given))
	}
}

func TestKeysAreMaskedAndNoMemberIsLost(t *testing.T) {
	t.Parallel()
	given, err := action.Canonical([]byte(unmark.Replace(`{"a":0,"` + github() + `":1,"` + github() + `":1,"[redacted: GitHub token]":3}`)))
	require.NoError(t, err)
	assert.Equal(t, action.JSON(`{"[redacted: GitHub token]":3,"[redacted: GitHub token] (2)":1,"[redacted: GitHub token] (3)":1,"a":0}`), mask.JSON(given))
}

func FuzzAMaskCoversOnlyAToken(f *testing.F) {
	for _, s := range slices.Concat(secrets, ordinary, disguises) {
		f.Add(s.name, unmark.Replace(s.marked))
	}
	keySpace := strings.NewReplacer(`\n`, "", `\r`, "", "\n", "", "\r", "", " ", "", "\t", "")
	f.Fuzz(func(t *testing.T, name, text string) {
		if !utf8.ValidString(text) {
			return
		}
		shown, found := hide(name, text)
		again, _ := hide(name, shown)
		require.Equal(t, shown, again, "masking twice")
		size := len(text)
		for _, secret := range found {
			size += len(secret.Kind.Mask()) - len(secret.Text)
			if secret.Kind == "private key" {
				secret.Text = keySpace.Replace(secret.Text)
			}
			require.False(t, strings.ContainsAny(secret.Text, " \t\r\n;&|<>(){}[]`'\"\\"), "%q", secret.Text)
		}
		require.Len(t, shown, size, "nothing else is dropped")
	})
}
