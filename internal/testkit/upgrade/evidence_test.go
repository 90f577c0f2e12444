package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

func TestTheEvidenceOfAllThatTheReleaseStoredHolds(t *testing.T) {
	t.Parallel()
	// A restore also voids the open approvals, with events of its own.
	u := upgradeOn(t, restoredDatabase(t))
	paths := map[string]string{}
	for name := range u.Approvals {
		paths["approval "+name] = "/approvals/" + u.id(name)
	}
	for name, id := range u.Executions {
		paths["execution "+name] = "/executions/" + id
	}
	require.NotEmpty(t, paths)
	for name, path := range paths {
		report, err := u.Evidence.Check(portaltest.Decode[client.EvidenceFile](u.get("admin key", path+"/evidence")))
		require.NoError(t, err)
		assert.True(t, report.Holds(), "%s: %v", name, report.Checks)
	}
}
