package slack_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/slacktest"
)

func TestWhoCountsInAnEnterpriseGrid(t *testing.T) {
	t.Parallel()
	for name, install := range map[string]slacktest.Install{"one workspace": slacktest.InGridWorkspace, "the organization": slacktest.InOrganization} {
		t.Run(name, func(t *testing.T) {
			w := start(t)
			w.slack.SetInstall(install)
			w.Publish(twoVotes)
			for name, user := range map[string]slacktest.User{
				"lee":      {EnterpriseID: slacktest.EnterpriseID},
				"sibling":  {EnterpriseID: slacktest.EnterpriseID, TeamID: "T0SIBLING"},
				"leaver":   {EnterpriseID: slacktest.EnterpriseID, Deleted: true},
				"rival":    {EnterpriseID: "E0OTHER", TeamID: "T0OTHER"},
				"outsider": {TeamID: "T0ALONE"},
			} {
				user.ID, user.Name, user.Email = userID(name), name, name+"@example.com"
				w.slack.PutUser(user)
				w.Approver(name, "approver")
			}
			id, card := w.ask(refund)
			refused, counted := []string{"leaver", "rival", "outsider", "sibling"}, []string{"lee"}
			if install == slacktest.InOrganization {
				refused, counted = refused[:3], append(counted, "sibling")
			}
			for _, name := range refused {
				w.press(name, card, "Approve")
				w.told(name, "Only people in the workspace")
			}
			require.Zero(t, w.Count("decisions WHERE approval_id = $1", id))
			for i, name := range counted {
				w.press(name, card, "Approve")
				w.await(name+"'s vote", func() bool { return w.Count("decisions WHERE approval_id = $1", id) == i+1 })
			}
		})
	}
}
