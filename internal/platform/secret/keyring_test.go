package secret_test

import (
	"crypto/ed25519"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/platform/secret"
)

var first, second, message = strings.Repeat("1", 32), strings.Repeat("2", 32), []byte("a message")

func ring(t *testing.T, current string, old ...string) *secret.Keyring {
	t.Helper()
	keys, err := secret.NewKeyring(current, old...)
	require.NoError(t, err)
	return keys
}

func TestShortKeysAreRefused(t *testing.T) {
	t.Parallel()
	_, err := secret.NewKeyring(first[1:])
	require.EqualError(t, err, "the secret key needs at least 32 characters")
	_, err = secret.NewKeyring(first, second, "short")
	require.EqualError(t, err, "old secret key 2 needs at least 32 characters")
}

func TestRotationReadsOldAndWritesNew(t *testing.T) {
	t.Parallel()
	before, during, after := ring(t, first), ring(t, second, first), ring(t, second)
	for name, c := range map[string]struct {
		writer, reader *secret.Keyring
		readable       bool
	}{
		"old key kept":    {before, during, true},
		"old key dropped": {before, after, false},
		"new key written": {during, after, true},
	} {
		plain, err := c.reader.Decrypt("p", c.writer.Encrypt("p", message, "owner"), "owner")
		assert.Equal(t, c.readable, err == nil && slices.Equal(plain, message), name)
		assert.Equal(t, c.readable, c.reader.Verify("p", message, c.writer.MAC("p", message)), name)
		signature := ed25519.Sign(c.writer.SigningKey("p"), message)
		verifies := func(key ed25519.PublicKey) bool { return ed25519.Verify(key, message, signature) }
		assert.Equal(t, c.readable, slices.ContainsFunc(c.reader.PublicKeys("p"), verifies), name)
	}
}

func TestValuesAreBoundToPurposeOwnerAndContent(t *testing.T) {
	t.Parallel()
	keys := ring(t, first)
	sealed := keys.Encrypt("p", message, "owner")
	assert.NotEqual(t, sealed, keys.Encrypt("p", message, "owner"))
	_, err := keys.Decrypt("q", sealed, "owner")
	require.ErrorIs(t, err, secret.ErrUnreadable)
	_, err = keys.Decrypt("p", sealed, "another")
	require.ErrorIs(t, err, secret.ErrUnreadable)
	for length := range sealed {
		_, err = keys.Decrypt("p", sealed[:length], "owner")
		require.ErrorIs(t, err, secret.ErrUnreadable)
	}
	assert.False(t, keys.Verify("q", message, keys.MAC("p", message)))
	assert.False(t, keys.Verify("p", message[1:], keys.MAC("p", message)))
	assert.NotEqual(t, keys.PublicKeys("p"), keys.PublicKeys("q"))
}
