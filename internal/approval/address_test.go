package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/countersign-portal/countersign/internal/approval"
)

func TestAnAddressIsFoundInWhatPeopleTypeOrPaste(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"sam@example.com", " sam@example.com\r\n", "Sam Lee <sam@example.com>", `"Lee, Sam" <sam@example.com>;`, "Lee, Sam < sam@example.com >",
		"<sam@example.com>", "MAILTO:sam@example.com", "Sam <mailto:sam@example.com>", "sam@example.com (Sam Lee)", "'sam@example.com',",
		"sam@example.com.", "\ufeffsam@example.com\u200b\u00a0", "sam@example.com <sam@example.com>",
	} {
		address, ok := approval.BareAddress(typed)
		assert.True(t, ok, typed)
		assert.Equal(t, "sam@example.com", address, typed)
	}
	for _, typed := range []string{
		"", "dana", "dana@", "@example.com", "dana smith@example.com", "a@example.com, b@example.com", "a@example.com; B <b@example.com>",
		"A <a@example.com>, B <b@example.com>", "Sam <sam@example.com", "a@b@example.com",
	} {
		text, ok := approval.BareAddress(typed)
		assert.False(t, ok, typed)
		assert.Equal(t, typed, text)
	}
}
