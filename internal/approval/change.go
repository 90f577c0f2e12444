package approval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/policy"
)

// An admin's change is an approval of a client that is in no table, so no key can ask for one or spend one. Only the
// policy's changes applies to it: no rule, limit, pause or observation can allow it or stop it.
const (
	ChangeClientID = "00000000-0000-4000-8000-000000000001"
	ChangeClient   = "admin changes"
)

// BasedOnPolicy is the precondition of a change that holds only under one version of the policy.
const BasedOnPolicy = "policy_version"

// IsChange reports whether the request is an admin's change.
func (o Origin) IsChange() bool { return o.ClientID == ChangeClientID }

// The labels of a change's evidence, which the portal writes. Every change has a forecast, and it comes last.
const (
	DiffLabel     = "Diff"
	ForecastLabel = "Forecast"
)

// ChangeForecast is the sentences of a change's forecast. It is empty for any other request.
func (a *Approval) ChangeForecast() []string {
	if !a.IsChange() || len(a.Evidence) == 0 {
		return nil
	}
	return strings.Split(a.Evidence[len(a.Evidence)-1].Text, "\n")
}

// ProposedBy names the author of a change. It is empty for any other request.
func (a *Approval) ProposedBy() string {
	if !a.IsChange() {
		return ""
	}
	return a.Requirement.Author.Name
}

// Author is whoever proposed a change.
type Author struct {
	// Name is a person's address, or a key's client.
	Name string `json:"name"`
	// People holds the ID and every address of the person, or of all who may know the key. None of them has a vote.
	People []string `json:"people"`
}

// NewAuthor returns the author that these people are behind.
func NewAuthor(name string, behind []Authority) *Author {
	author := &Author{Name: name}
	for _, person := range behind {
		author.People = union(author.People, append(person.EveryAddress(), person.PersonID))
	}
	return author
}

// people is empty for a request that is no change.
func (a *Author) people() []string {
	if a == nil {
		return nil
	}
	return a.People
}

// includes also covers another account that has had one of the same addresses.
func (a *Author) includes(person Authority) bool {
	return a != nil && slices.ContainsFunc(append(person.EveryAddress(), person.PersonID), func(own string) bool { return hasLookAlike(a.People, own) })
}

// ChangeWaits is the error of a use case that has changed nothing yet, and has opened a request instead.
type ChangeWaits struct{ Approval *Approval }

func (e *ChangeWaits) Error() string {
	return fmt.Sprintf("Nothing has changed yet. This change needs approval by %s before %s.",
		e.Approval.Requirement.DescribeSeats(), Stamp(e.Approval.ExpiresAt))
}

// matchChange is matchCall for a change.
func (v VersionedPolicy) matchChange(call policy.Call) RuleMatch {
	switch basedOn, found := call.Preconditions.At(action.PointerTo(BasedOnPolicy)); {
	case v.Policy.Changes == nil:
		return RuleMatch{Refusal: refuse(PolicyChanged, "Under policy version %d, changes need no approval. Make this one again if it is still wanted.", v.Version)}
	case found && string(basedOn) != strconv.Itoa(v.Version):
		return RuleMatch{Refusal: refuse(PolicyChanged, "This change was based on policy version %s, and version %d has been published since.", basedOn, v.Version)}
	default:
		return RuleMatch{Rule: v.Policy.Changes}
	}
}

// JudgeProposal opens a request for a change, unless facts.Approval, the latest for the same change by the same author,
// is still open or its denial stands.
func JudgeProposal(request Request, title string, author *Author, facts Facts) Judgement {
	if facts.Approval != nil && facts.Approval.DenialStands(facts.Now) {
		facts.Denial = facts.Approval
	}
	facts.Match = facts.Policy.Match(&request, facts.Now)
	judgement := Judge(&Attempt{Request: request, Intent: Ask}, facts)
	if judgement.Result == OpenRequest {
		judgement.Approval.Requirement.Title, judgement.Approval.Requirement.Author = visible.Line(title), author
	}
	return judgement
}

// JudgeChange says whether the granted change in facts.Approval may be applied, given what it would be based on now.
// Nobody asks again for a change, so any refusal makes it stale.
func JudgeChange(basis action.JSON, facts Facts) (*Attempt, Judgement) {
	attempt := &Attempt{Request: facts.Approval.Request, Intent: Consume, ApprovalID: facts.Approval.ID}
	facts.Match = facts.Policy.Match(&attempt.Request, facts.Now)
	attempt.Preconditions = basis
	judgement := Judge(attempt, facts)
	if judgement.Result == RefuseCall && judgement.Changes.Approval == nil {
		judgement.Changes.Approval = new(*facts.Approval)
		judgement.Changes.Approval.makeStale(judgement.Refusal, facts.Now)
	}
	return attempt, judgement
}

// authorLost refuses a change whose author could no longer make it.
func (j *judge) authorLost() *Refusal {
	switch {
	case !j.AuthorLost:
		return nil
	case j.KeyID != "":
		return refuse(KeyRevoked, "The key that proposed this change no longer works.")
	default:
		return refuse(AuthorityRevoked, "%s, who proposed this change, is no longer an admin.", j.Approval.Requirement.Author.Name)
	}
}

// VoidChange makes a change stale because it can no longer be made.
func (a *Approval) VoidChange(cause string, now time.Time) {
	a.makeStale(refuse(PreconditionChanged, "This change can no longer be made. %s", cause), now)
}
