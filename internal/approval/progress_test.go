package approval_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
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

// seatsOf reads "lead lead finance" as two leads and one from finance.
func seatsOf(roles string) (seats []policy.Seat) {
	all := strings.Fields(roles)
	for _, role := range slices.Compact(slices.Clone(all)) {
		seats = append(seats, policy.Seat{Role: role, Count: len(all) - len(slices.DeleteFunc(slices.Clone(all), func(r string) bool { return r == role }))})
	}
	return seats
}

// quorumOf has a stage for each argument. The role owner may override it.
func quorumOf(stages ...string) approval.Quorum {
	quorum := approval.Quorum{Rule: "rule", Require: seatsOf(stages[0]), Channels: []policy.Channel{policy.Web}, OverrideRole: "owner"}
	for _, stage := range stages[1:] {
		quorum.LaterStages = append(quorum.LaterStages, seatsOf(stage))
	}
	return quorum
}

// office is a pending request and the people around it.
type office struct {
	*approval.Approval
	people approval.Authorities
}

func newOffice(quorums ...approval.Quorum) office {
	o := office{
		Approval: approval.Open("approval", single("{}"), approval.Requirement{Quorums: quorums, DecideWithin: time.Hour}, noon),
		people:   approval.Authorities{},
	}
	for name, roles := range map[string]string{"lee": "lead", "lou": "lead", "fay": "finance", "both": "lead finance", "olga": "owner"} {
		o.give(name, roles)
	}
	return o
}

func (o office) give(name, roles string) { o.people[name] = holder(name, strings.Fields(roles)...) }

func (o office) progress() approval.Progress { return o.ProgressAt(o.people, noon) }

func (o office) vote(name string, choice approval.Choice) error {
	_, err := o.Decide(approval.Vote{Choice: choice, Channel: policy.Web}, name, o.people, noon)
	return err
}

func (o office) awaited() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.people)), func(name string) bool { return !o.progress().Awaits(o.people[name]) })
}

func TestWhoseVoteIsAwaited(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		stages           []string
		before           func(o office)
		voters           string
		after            func(o office)
		missing, awaited string
	}{
		"nobody has voted":      {stages: []string{"lead finance"}, missing: "lead finance", awaited: "both fay lee lou"},
		"a full seat":           {stages: []string{"lead finance"}, voters: "lee", missing: "finance", awaited: "both fay"},
		"a vote too many":       {stages: []string{"lead finance"}, voters: "lee lou", missing: "finance", awaited: "both fay"},
		"a voter who can move":  {stages: []string{"lead finance"}, voters: "both", missing: "finance", awaited: "fay lee lou"},
		"a voter who has moved": {stages: []string{"lead finance"}, voters: "both lee"},
		"a second lead":         {stages: []string{"lead lead"}, voters: "lee", missing: "lead", awaited: "both lou"},
		"a vote that lacks a role that is asked for now": {
			stages: []string{"lead lead"}, voters: "both", missing: "finance", awaited: "both fay",
			after: func(o office) { o.Requirement.Quorums[0] = quorumOf("lead finance") },
		},
		"a voter who lost the role": {
			stages: []string{"lead finance"}, voters: "lee", missing: "lead finance", awaited: "both fay lou",
			after: func(o office) { o.give("lee", "") },
		},
		"a voter who lost the role, under decision_time": {
			stages: []string{"lead finance"}, voters: "lee", missing: "finance", awaited: "both fay",
			after: func(o office) { o.give("lee", ""); o.Requirement.Quorums[0].Authority = policy.DecisionTime },
		},
		"a voter who changed roles": {
			stages: []string{"lead finance"}, voters: "lee", missing: "lead finance", awaited: "both fay lee lou",
			after: func(o office) { o.give("lee", "finance") },
		},
		"a channel that no longer counts": {
			stages: []string{"lead lead"}, voters: "lee", missing: "lead lead", awaited: "both lee lou",
			after: func(o office) { o.Requirement.Quorums[0].Channels = []policy.Channel{policy.API} },
		},
		"a second account of a voter": {
			stages: []string{"lead lead"}, voters: "lee", missing: "lead", awaited: "both",
			before: func(o office) {
				twin := o.people["lou"]
				twin.Addresses = []string{"lee@example.com"}
				o.people["lou"] = twin
			},
		},
		"the requester has no other seat": {
			stages: []string{"lead"}, missing: "lead", awaited: "both lou",
			before: func(o office) { o.OnBehalfOf, o.PersonID = "lee@example.com", "lee" },
		},
		"the requester's seat": {
			stages: []string{"requester"}, missing: "requester", awaited: "lee",
			before: func(o office) { o.OnBehalfOf, o.PersonID = "lee@example.com", "lee" },
		},
		"two rules": {
			stages: []string{"lead"}, voters: "lee", missing: "finance", awaited: "both fay",
			before: func(o office) { o.Requirement.Quorums = append(o.Requirement.Quorums, quorumOf("finance")) },
		},
		"past the deadline":          {stages: []string{"lead"}, missing: "lead", after: func(o office) { o.ExpiresAt = noon }},
		"the first stage":            {stages: []string{"lead", "finance"}, missing: "lead finance", awaited: "both lee lou"},
		"the second stage":           {stages: []string{"lead", "finance"}, voters: "lee", missing: "finance", awaited: "both fay"},
		"one seat in all the stages": {stages: []string{"lead", "finance"}, voters: "both both", missing: "finance", awaited: "fay"},
		"every stage":                {stages: []string{"lead", "finance"}, voters: "lee fay"},
		"a vote stays in its stage": {
			stages: []string{"lead", "lead lead"}, voters: "lee lou", missing: "lead lead", awaited: "both lou",
			after: func(o office) { o.give("lee", "") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(quorumOf(c.stages...))
			if c.before != nil {
				c.before(o)
			}
			for voter := range strings.FieldsSeq(c.voters) {
				require.NoError(t, o.vote(voter, approval.Approve))
			}
			if c.after != nil {
				c.after(o)
			}
			var missing []string
			for _, seat := range o.progress().Missing() {
				missing = append(missing, slices.Repeat([]string{seat.Role}, seat.Count)...)
			}
			assert.Equal(t, c.missing, strings.Join(missing, " "))
			assert.Equal(t, c.awaited, strings.Join(o.awaited(), " "))
			assert.Equal(t, c.missing == "", o.progress().Met())
			assert.Equal(t, c.missing == "", o.Status == approval.Granted)
		})
	}
}

func TestALaterStageCanDoNothingUntilItsTurn(t *testing.T) {
	t.Parallel()
	o := newOffice(quorumOf("lead", "finance"))
	for _, choice := range []approval.Choice{approval.Approve, approval.Deny} {
		assert.True(t, problem.Is(o.vote("fay", choice), problem.NotEligible), choice)
	}
	assert.False(t, o.progress().IsEligible(o.people["fay"]))
	assert.Equal(t,
		approval.VoteOptions{Approve: true, Deny: true, Role: "lead", RoleSource: "group:lead", StillNeeded: seatsOf("finance")},
		o.progress().OptionsOf(o.people["both"], policy.Web))

	require.NoError(t, o.vote("lee", approval.Approve))
	assert.Equal(t, 1, o.progress().Stage())
	assert.True(t, o.progress().IsEligible(o.people["fay"]))
	late := o.progress().OptionsOf(o.people["lou"], policy.Web)
	assert.True(t, late.Deny && !late.Approve, "a stage that has had its turn may only deny")

	require.NoError(t, o.vote("olga", approval.Override))
	assert.True(t, o.progress().Met())
	assert.Equal(t, seatsOf("finance"), o.progress().Missing(), "an override fills no seat")
}

var someRoles = []string{"a", "b", "c"}

func randomRoles(random *rand.Rand, most int) string {
	roles := make([]string, 1+random.IntN(most))
	for i := range roles {
		roles[i] = someRoles[random.IntN(len(someRoles))]
	}
	return strings.Join(slices.Sorted(slices.Values(roles)), " ")
}

// randomOffice is a request that has lived through votes, new rules and changes of role.
func randomOffice(random *rand.Rand, stages int) office {
	rules := func() (quorums []approval.Quorum) {
		for range 1 + random.IntN(2) {
			seats := make([]string, stages)
			for i := range seats {
				seats[i] = randomRoles(random, 4/stages)
			}
			quorum := quorumOf(seats...)
			if random.IntN(4) == 0 {
				quorum.Authority = policy.DecisionTime
			}
			quorums = append(quorums, quorum)
		}
		return quorums
	}
	o := newOffice(rules()...)
	clear(o.people)
	for i := range 6 {
		o.give(fmt.Sprint(i), randomRoles(random, 2))
	}
	for steps := random.IntN(12); steps > 0 && o.Status == approval.Pending; steps-- {
		switch someone := fmt.Sprint(random.IntN(6)); random.IntN(6) {
		case 0:
			o.Requirement.Quorums = rules()
		case 1, 2:
			o.give(someone, randomRoles(random, 2))
		default:
			_ = o.vote(someone, approval.Approve) // Not everyone is eligible.
		}
		if o.Status == approval.Pending {
			o.GrantIfMet(o.people, noon)
		}
	}
	return o
}

func TestAskingOnlyThoseAwaitedGrantsWheneverEveryoneCould(t *testing.T) {
	t.Parallel()
	random, ends := rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for round := range 2000 {
		o := randomOffice(random, 1)
		if o.Status != approval.Pending {
			continue
		}
		everyone := slices.Collect(maps.Values(o.people))
		possible := !slices.ContainsFunc(o.Requirement.Quorums, func(quorum approval.Quorum) bool {
			free := map[string]int{}
			for _, seat := range quorum.Require {
				free[seat.Role] = seat.Count
			}
			return mostSeated(everyone, free) < headcount(quorum.Require)
		})
		var asked []string
		for awaited := o.awaited(); len(awaited) > 0; awaited = o.awaited() {
			next := awaited[random.IntN(len(awaited))]
			require.NotContains(t, asked, next, "round %d: nobody is asked twice while nothing else changes", round)
			require.True(t, o.progress().OptionsOf(o.people[next], policy.Web).Approve, "round %d", round)
			if o.DecisionBy(next) != nil {
				ends["asked again"]++
			}
			require.NoError(t, o.vote(next, approval.Approve))
			asked = append(asked, next)
		}
		require.True(t, o.Status == approval.Granted || !possible, "round %d: nobody is awaited, yet people could meet it", round)
		ends[string(o.Status)]++
	}
	assert.Greater(t, min(ends["granted"], ends["pending"], ends["asked again"]), 50, ends)
}

func TestProgressIgnoresTheOrderOfVotesAndChangesNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 1000 {
		o := randomOffice(random, 1+round%2)
		answers := func() string {
			before := snapshot(t, o.Approval, o.people)
			p := o.progress()
			for _, person := range o.people {
				p.OptionsOf(person, policy.Web)
			}
			require.Equal(t, before, snapshot(t, o.Approval, o.people))
			return fmt.Sprint(p.Met(), p.Stage(), p.AwaitedRoles(), o.awaited())
		}
		want := answers()
		require.Equal(t, o.Status == approval.Granted, o.progress().Met(), "round %d", round)
		random.Shuffle(len(o.Decisions), func(i, j int) { o.Decisions[i], o.Decisions[j] = o.Decisions[j], o.Decisions[i] })
		require.Equal(t, want, answers(), "round %d", round)
	}
}

func TestAFirstVoteIsAwaitedExactlyWhenItWouldFillASeat(t *testing.T) {
	t.Parallel()
	random, seen := rand.New(rand.NewPCG(9, 10)), map[bool]int{}
	for round := range 2000 {
		o, someone := randomOffice(random, 1+round%2), fmt.Sprint(random.IntN(6))
		if o.Status != approval.Pending || len(o.Requirement.Quorums) > 1 || o.DecisionBy(someone) != nil {
			continue
		}
		awaited, before := o.progress().Awaits(o.people[someone]), headcount(o.progress().Missing())
		_ = o.vote(someone, approval.Approve) // A vote that is refused fills no seat.
		require.Equal(t, awaited, headcount(o.progress().Missing()) < before, "round %d", round)
		seen[awaited]++
	}
	assert.Greater(t, min(seen[true], seen[false]), 50, seen)
}
