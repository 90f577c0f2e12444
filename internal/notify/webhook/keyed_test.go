package webhook_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMaskedCallIsAnnouncedUnderItsKeyedHash(t *testing.T) {
	t.Parallel()
	w := wire(t)
	id := w.agent.Open(`{"tool":"refund","arguments":{"card":"4111111111111111"}}`)
	keyed := w.ann.Approve(id).OperationHash
	_, event := w.only()
	require.Equal(t, keyed, event.Data.OperationHash)
	require.NotEqual(t, w.agent.Approval(id).OperationHash, keyed)
}
