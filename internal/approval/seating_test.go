package approval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

var approve = approval.Vote{Choice: approval.Approve, Channel: policy.Web}

func holder(id string, roles ...string) approval.Authority {
	person := approval.Authority{PersonID: id, Email: id + "@example.com", EmailVerified: true}
	for _, role := range roles {
		person.HeldRoles = append(person.HeldRoles, approval.HeldRole{Role: role, Source: "group:" + role})
	}
	return person
}

// mostSeated tries every way of giving each person one seat or none.
func mostSeated(people []approval.Authority, free map[string]int) int {
	if len(people) == 0 {
		return 0
	}
	most := mostSeated(people[1:], free)
	for _, role := range people[0].Roles() {
		if free[role] > 0 {
			free[role]--
			most = max(most, 1+mostSeated(people[1:], free))
			free[role]++
		}
	}
	return most
}

func headcount(seats []policy.Seat) (people int) {
	for _, seat := range seats {
		people += seat.Count
	}
	return people
}

func TestSeatingAgreesWithBruteForceInAnyOrder(t *testing.T) {
	t.Parallel()
	random, roles := rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "c", "d"}
	outcomes := map[approval.Status]int{}
	for range 400 {
		seats, entries := map[string]int{}, []string{}
		for _, role := range roles[:1+random.IntN(len(roles))] {
			seats[role] = 1 + random.IntN(2)
			entries = append(entries, fmt.Sprintf("{role: %s, count: %d}", role, seats[role]))
		}
		versioned := versionedPolicy(t, "default: {require: ["+strings.Join(entries, ", ")+"]}")
		voters, people := make([]approval.Authority, 7), approval.Authorities{}
		for i := range voters {
			voters[i] = holder(fmt.Sprint(i), slices.DeleteFunc(slices.Clone(roles), func(string) bool { return random.IntN(5) < 3 })...)
			people[voters[i].PersonID] = voters[i]
		}
		for range 4 {
			random.Shuffle(len(voters), func(i, j int) { voters[i], voters[j] = voters[j], voters[i] })
			a := pending(t, versioned, single("{}"))
			for n := 0; n < len(voters) && a.Status == approval.Pending; n++ {
				_, err := a.Decide(approve, voters[n].PersonID, people, noon)
				require.Equal(t, mostSeated(voters[n:n+1], seats) == 0, problem.Is(err, problem.NotEligible))
				empty := headcount(a.Requirement.Seats()) - mostSeated(voters[:n+1], seats)
				require.Equal(t, empty, headcount(a.ProgressAt(people, noon).Missing()), "%v for %v", voters[:n+1], seats)
				require.Equal(t, empty == 0, a.Status == approval.Granted)
			}
			recorded := map[string]int{}
			for _, decision := range a.Decisions {
				require.Contains(t, people[decision.PersonID].HeldRoles, approval.HeldRole{Role: decision.Role, Source: decision.RoleSource})
				recorded[decision.Role]++
			}
			for role, count := range seats {
				require.True(t, a.Status == approval.Pending || recorded[role] >= count, "a grant records who filled each seat")
			}
			outcomes[a.Status]++
		}
	}
	assert.Greater(t, min(outcomes[approval.Pending], outcomes[approval.Granted]), 100)
}

func TestOnePersonFillsOneSeat(t *testing.T) {
	t.Parallel()
	a := pending(t, versionedPolicy(t, "default: {require: [{role: lead}, {role: finance}]}"), single("{}"))
	people := approval.Authorities{"both": holder("both", "lead", "finance")}
	for _, channel := range []policy.Channel{policy.Web, policy.Slack} {
		_, err := a.Decide(approval.Vote{Choice: approval.Approve, Channel: channel}, "both", people, noon)
		require.NoError(t, err)
	}
	assert.Len(t, a.Decisions, 1)
	assert.Equal(t, 1, headcount(a.ProgressAt(people, noon).Missing()))
}

func TestTheRequesterFillsOnlyTheirOwnSeat(t *testing.T) {
	t.Parallel()
	request := single("{}")
	request.OnBehalfOf = " Asker@Example.com"
	a := pending(t, versionedPolicy(t, "default: {require: [{role: lead}, {role: requester}]}"), request)
	a.PersonID = "asker"
	unproven := holder("asker", "lead")
	unproven.PersonID, unproven.EmailVerified = "unproven", false
	people := approval.Authorities{"asker": holder("asker", "lead"), "unproven": unproven}

	_, err := a.Decide(approve, "unproven", people, noon)
	assert.True(t, problem.Is(err, problem.NotEligible), err)
	_, err = a.Decide(approve, "asker", people, noon)
	require.NoError(t, err)
	assert.Equal(t, []policy.Seat{{Role: "lead", Count: 1}}, a.ProgressAt(people, noon).Missing())
}

func TestAVoteCountsAfterItsRoleIsLostOnlyAtDecisionTime(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]approval.Status{"resume_time": approval.Pending, "decision_time": approval.Granted} {
		a := pending(t, versionedPolicy(t, "default: {require: [{role: lead, count: 2}], authority: "+mode+"}"), single("{}"))
		people := approval.Authorities{"first": holder("first", "lead"), "second": holder("second", "lead")}
		for _, voter := range []string{"first", "second"} {
			_, err := a.Decide(approve, voter, people, noon)
			require.NoError(t, err)
			people["first"] = holder("first")
		}
		assert.Equal(t, want, a.Status, mode)
	}
}

func TestABatchNeedsEveryMembersRule(t *testing.T) {
	t.Parallel()
	versioned := versionedPolicy(t, "default: {require: [{role: lead}]}\nrules: [{name: big, when: arguments.n > 9, require: [{role: finance}]}]")
	a := pending(t, versioned, batch(approval.Caps{}, `{"n":1}`, `{"n":10}`))
	people := approval.Authorities{"lead": holder("lead", "lead"), "finance": holder("finance", "finance")}
	for _, voter := range []string{"lead", "finance"} {
		require.Equal(t, approval.Pending, a.Status)
		_, err := a.Decide(approve, voter, people, noon)
		require.NoError(t, err)
	}
	assert.Equal(t, approval.Granted, a.Status)
}
