package admintest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

// requireCause checks that the review, the roles and the checklist agree on why the default cannot be approved.
// With an empty cause, they must agree that it can.
func (d desk) requireCause(cause string) {
	d.t.Helper()
	steps, err := d.api.Setup(d.t.Context())
	require.NoError(d.t, err)
	require.Equal(d.t, cause == "", steps.Roles)
	short := d.simulate(string(d.inForce().Source)).Understaffed
	if cause == "" {
		require.Empty(d.t, short)
		return
	}
	require.Contains(d.t, short[0].Cause, cause)
	require.Contains(d.t, d.read("/admin/").text("step-roles"), cause)
	require.Contains(d.t, d.read(rolesPage).text("understaffed"), cause)
}

func TestARequesterSeatNeedsCallsThatAreForSomeone(t *testing.T) {
	d := emptyDesk(t)
	d.Publish("default: {require: [{role: requester}]}")
	d.requireCause("has a key yet")

	gateway := d.Client("gateway")
	d.requireCause("fixed to nobody")
	d.ada.Decide(gateway.Open(refund("1")), client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	require.Equal(t, client.StatusGranted, d.ada.Approve(gateway.Open(`{"tool":"a","on_behalf_of":"ada@example.com"}`)).Status)
	d.requireCause("")

	own := d.Key(credential.NewKey{Client: "own", OnBehalfOf: "lee@example.com"})
	d.requireCause("nobody has signed in with that")
	lee := d.Person("lee")
	d.requireCause("")
	require.Equal(t, client.StatusGranted, lee.Approve(own.Open(refund("2"))).Status)
}

func TestHoldingTheRoleIsNotEnoughWhereItCannotBeUsed(t *testing.T) {
	d := staffedDesk(t)
	d.Publish("default: {require: [{role: lead}], channels: [slack]}")
	d.requireCause("Slack is not set up")
	d.sam.Decide(d.agent.Open(refund("1")), client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)

	d.Publish("default: {require: [{role: lead}]}")
	d.requireCause("")
	id := d.Key(credential.NewKey{Client: "own", OnBehalfOf: "sam@example.com"}).Open(refund("2"))
	d.requireCause("fixed to sam@example.com, who cannot approve")
	d.sam.Decide(id, client.Approve, "").Problem(http.StatusForbidden, client.CodeNotEligible)
	lee := d.Person("lee", "lead")
	d.requireCause("")
	require.Equal(t, client.StatusGranted, lee.Approve(id).Status)
}

func TestRemovingAMappingNamesThePendingRequestsThatLoseAVote(t *testing.T) {
	d := staffedDesk(t)
	mapping, fay := d.MapGroup("lead", "lead"), d.Approver("fay", "finance")
	d.MapGroup("night-shift", "lead")
	losing := d.sam.Approve(d.agent.Open(payout)).ApprovalID
	keeping := d.Person("lee", "lead", "night-shift").Approve(d.agent.Open(`{"tool":"send_payout"}`)).ApprovalID

	removal, err := d.api.ForecastMappingRemoval(t.Context(), mapping)
	require.NoError(t, err)
	require.Equal(t, map[string]client.Shift{losing: client.ShiftLosesVote}, shiftsByID(removal.LosingVotes))

	require.NoError(t, d.api.RemoveRoleMapping(t.Context(), mapping))
	require.Equal(t, client.StatusPending, fay.Approve(losing).Status)
	require.Equal(t, client.StatusGranted, fay.Approve(keeping).Status)
}

func TestAMappingThatMatchesNobodySaysWhy(t *testing.T) {
	d := emptyDesk(t)
	d.Person("fay", "Finance", "team@example.com")
	for mapping, hint := range map[client.NewRoleMapping]string{
		{Group: "Finance"}:          "",
		{Group: "team@example.com"}: "",
		{Email: "Fay@example.com"}:  "",
		{Group: "finance"}:          `your provider spells it "Finance"`,
		{Group: "fay@example.com"}:  "give it as the email",
		{Group: "accounts"}:         `is in a group named "accounts"`,
		{Email: "fey@example.com"}:  "Nobody has signed in with the address fey@example.com",
	} {
		mapping.Role = "finance"
		added, err := d.api.AddRoleMapping(t.Context(), mapping)
		require.NoError(t, err)
		if hint == "" {
			require.Empty(t, added.Hint)
			continue
		}
		require.Contains(t, added.Hint, hint)
		require.Contains(t, d.read(rolesPage).text("unmatched"), hint)
	}
	require.Contains(t, d.read(rolesPage).text("unmatched"), "4 mappings")
}
