package approval

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
)

const (
	// Blanking every "1" or "no" in a prompt would hide more than the secret.
	minSecretBytes = 6
	// A search costs the length of the text times that of the secret, so a very long one is sought in pieces.
	secretPieceBytes = 2048
)

// repeats hides a call's secrets in free text and in links. The zero value hides nothing.
type repeats struct{ replacer *strings.Replacer }

func (r repeats) hide(text string) string {
	if r.replacer == nil || text == "" {
		return text
	}
	return r.replacer.Replace(text)
}

func repeatsOf(listed []string, unlisted []mask.Secret) repeats {
	if len(listed)+len(unlisted) == 0 {
		return repeats{}
	}
	masks := map[string]string{}
	add := func(shown string, secrets ...string) {
		for _, secret := range secrets {
			for _, text := range spellings(secret) {
				masks[text] = shown
			}
		}
	}
	for _, secret := range unlisted {
		add(secret.Kind.Mask(), secret.Text)
	}
	for _, secret := range listed {
		add(action.MaskText, append(mask.Parts(secret), secret)...)
	}
	// The longest first, or a secret that starts with another would be left half shown.
	texts := slices.SortedFunc(maps.Keys(masks), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := make([]string, 0, 2*len(texts))
	for _, text := range texts {
		pairs = append(pairs, text, masks[text])
	}
	return repeats{strings.NewReplacer(pairs...)}
}

// spellings lists the texts that would give a secret away.
func spellings(secret string) (texts []string) {
	if len(secret) < minSecretBytes {
		return nil
	}
	quoted := string(action.String(secret))
	for _, rest := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), quoted[1 : len(quoted)-1]} {
		for len(rest) > 2*secretPieceBytes {
			cut := secretPieceBytes
			for !utf8.RuneStart(rest[cut]) {
				cut++
			}
			texts, rest = append(texts, rest[:cut]), rest[cut:]
		}
		texts = append(texts, rest)
	}
	return texts
}

// notShownIn drops the secrets that the masked call shows anyway. Otherwise an agent could take a recipient out of
// the title by giving it as a password too.
func notShownIn(call *Request, secrets []mask.Secret) []mask.Secret {
	if len(secrets) == 0 {
		return nil
	}
	shown := map[string]bool{}
	note := func(leaf action.JSON) {
		// The words of a mask are not the call's.
		if text := textOf(leaf); !strings.HasPrefix(text, mask.Prefix) || !strings.HasSuffix(text, "]") {
			for _, separators := range []string{`"'<>,;=()`, `"'<>,;=()/:@`} {
				for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators, r) }) {
					shown[word] = true
				}
			}
		}
	}
	for _, value := range call.values() {
		value.Walk(func(string) {}, note)
	}
	return slices.DeleteFunc(slices.Clone(secrets), func(s mask.Secret) bool { return shown[s.Text] })
}
