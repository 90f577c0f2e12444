package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
)

func TestAReleasedVersionsDumpReleasesNothing(t *testing.T) {
	t.Parallel()
	u := upgradeOn(t, restoredDatabase(t))
	u.agent.Consume(u.Bodies["granted"]).Refused(client.CodeDatabaseRestored)
	require.Zero(t, u.Count("approvals WHERE settled_at IS NULL"))
}
