package approval_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// escalating is an office whose rule escalates to the directors dana and dirk after 15 minutes.
func escalating(stages ...string) office {
	quorum := quorumOf(stages...)
	quorum.Escalate = policy.Escalation{After: 15 * time.Minute, To: "director"}
	o := newOffice(quorum)
	o.give("dana", "director")
	o.give("dirk", "director")
	return o
}

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func (o office) voteAt(at time.Time, name string, choice approval.Choice) error {
	_, err := o.Decide(approval.Vote{Choice: choice, Channel: policy.Web}, name, o.people, at)
	return err
}

func (o office) awaitedAt(at time.Time) string {
	progress := o.ProgressAt(o.people, at)
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(o.people)), func(name string) bool { return !progress.Awaits(o.people[name]) }), " ")
}

func TestEachStageEscalatesOnceItHasWaited(t *testing.T) {
	t.Parallel()
	o := escalating("lead", "finance finance")
	for _, choice := range []approval.Choice{approval.Approve, approval.Deny} {
		err := o.voteAt(minute(15).Add(-time.Microsecond), "dana", choice)
		require.True(t, problem.Is(err, problem.NotEligible))
		assert.ErrorContains(t, err, "has not escalated to director yet")
	}
	assert.Equal(t, "both dana dirk lee lou", o.awaitedAt(minute(15)))
	assert.False(t, o.ProgressAt(o.people, minute(59)).Met(), "time never grants")

	require.NoError(t, o.voteAt(minute(20), "dana", approval.Approve))
	assert.Equal(t, "director", o.Decisions[0].Role)
	assert.Equal(t, "both fay", o.awaitedAt(minute(34)), "the second stage has its own wait")
	assert.ErrorContains(t, o.voteAt(minute(34), "dirk", approval.Approve), "has not escalated")
	assert.Equal(t, "both dirk fay", o.awaitedAt(minute(35)))

	require.NoError(t, o.voteAt(minute(35), "dana", approval.Approve), "repeating a vote is no error")
	require.NoError(t, o.voteAt(minute(35), "dirk", approval.Approve))
	require.NoError(t, o.voteAt(minute(36), "dirk", approval.Approve))
	assert.Equal(t, "1 finance", o.ProgressAt(o.people, minute(36)).DescribeMissing(), "each director fills one seat")
	require.NoError(t, o.voteAt(minute(36), "fay", approval.Approve))
	assert.Equal(t, approval.Granted, o.Status)
	assert.True(t, o.Progress().IsEligible(o.people["dana"]), "a director who approved can cancel")
}

func TestEscalationNeverFillsTheRequestersSeat(t *testing.T) {
	t.Parallel()
	o := escalating("requester", "lead requester")
	o.OnBehalfOf, o.PersonID = "dirk@example.com", "dirk"
	assert.Equal(t, "dirk", o.awaitedAt(minute(30)))
	assert.True(t, problem.Is(o.voteAt(minute(30), "dana", approval.Approve), problem.NotEligible))

	o = escalating("lead requester")
	o.OnBehalfOf, o.PersonID = "fay@example.com", "fay"
	require.NoError(t, o.voteAt(minute(30), "dana", approval.Approve))
	require.NoError(t, o.voteAt(minute(30), "dirk", approval.Approve))
	assert.Equal(t, seatsOf("requester"), o.progress().Missing())

	o = escalating("lead")
	o.OnBehalfOf, o.PersonID = "dana@example.com", "dana"
	assert.ErrorContains(t, o.voteAt(minute(30), "dana", approval.Approve), "on your behalf")
}

func TestAVoteCastBeforeTheEscalationMustBeCastAgain(t *testing.T) {
	t.Parallel()
	o := escalating("lead finance")
	o.Requirement.Quorums[0].Escalate.To = "lead"
	require.NoError(t, o.voteAt(minute(1), "lee", approval.Approve))
	require.NoError(t, o.voteAt(minute(2), "lou", approval.Approve))
	o.GrantIfMet(o.people, minute(20))
	require.Equal(t, approval.Pending, o.Status)
	assert.Equal(t, "both fay lee lou", o.awaitedAt(minute(20)))

	require.NoError(t, o.voteAt(minute(20), "lou", approval.Approve))
	assert.Equal(t, approval.Granted, o.Status)
}

func TestAnEscalatedVoteLastsOnlyAsLongAsItsGrounds(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(o office){
		"the role is lost":           func(o office) { o.give("dana", "lead") },
		"the rule waits longer":      func(o office) { o.Requirement.Quorums[0].Escalate.After = 21 * time.Minute },
		"the rule names another":     func(o office) { o.Requirement.Quorums[0].Escalate.To = "owner" },
		"the rule has no escalation": func(o office) { o.Requirement.Quorums[0].Escalate = policy.Escalation{} },
	} {
		o := escalating("lead", "finance")
		require.NoError(t, o.voteAt(minute(20), "dana", approval.Approve))
		require.Equal(t, 1, o.ProgressAt(o.people, minute(30)).Stage())
		change(o)
		assert.Equal(t, 0, o.ProgressAt(o.people, minute(30)).Stage(), name)
	}
}

func TestALimitsSeatsAreAskedForLastAndFilledFromAnyStage(t *testing.T) {
	t.Parallel()
	overLimit := func(seats string) office {
		o := escalating("lead", "finance")
		o.Requirement.Quorums = append(o.Requirement.Quorums, quorumOf(seats))
		return o
	}
	for _, role := range []string{"lead", "finance"} {
		o := overLimit(role)
		assert.Equal(t, "1 lead, then 1 finance", o.Requirement.DescribeSeats())
		assert.Equal(t, "both lee lou", o.awaitedAt(noon))
		require.NoError(t, o.vote("lee", approval.Approve))
		assert.Equal(t, "1 finance", o.progress().DescribeMissing())
		require.NoError(t, o.vote("fay", approval.Approve))
		assert.Equal(t, approval.Granted, o.Status, role)
	}

	o := overLimit("lead")
	require.NoError(t, o.voteAt(minute(20), "dana", approval.Approve))
	assert.Equal(t, "1 finance and 1 lead", o.progress().DescribeMissing(), "an escalation fills no seat of a limit")
}

func TestTwoStagesOfOneRoleTakeTwoPeople(t *testing.T) {
	t.Parallel()
	o := newOffice(quorumOf("lead", "lead"))
	assert.Equal(t, seatsOf("lead lead"), o.Requirement.Seats())
	require.NoError(t, o.vote("lee", approval.Approve))
	require.NoError(t, o.vote("lee", approval.Approve))
	assert.Equal(t, "both lou", o.awaitedAt(noon))
	require.NoError(t, o.vote("lou", approval.Approve))
	assert.Equal(t, approval.Granted, o.Status)
}
