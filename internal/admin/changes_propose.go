package admin

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/visible"
	"github.com/countersign-portal/countersign/internal/store"
)

// maxPendingChanges keeps a job that has run wild from burying the approvers.
const maxPendingChanges = 200

// propose opens a request for a change, or finds the one that its author has open. Its error is never nil.
func (s *Service) propose(ctx context.Context, caller identity.Caller, tool string, ch change, planned plan) (err error) {
	if slow, ok := ch.(slowForecaster); ok {
		if planned.forecast, err = slow.forecast(ctx, s); err != nil {
			return err
		}
	}
	request, err := requestFor(caller, tool, ch, planned)
	if err != nil {
		return err
	}
	var judgement approval.Judgement
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		judgement, err = s.openChange(tx, caller, request, planned)
		return err
	})
	switch {
	case err != nil:
		return err
	case judgement.Refusal != nil:
		return problem.New(problem.Conflict, "Nothing was changed. %s", judgement.Refusal.Cause)
	case judgement.Approval.Status == approval.Denied:
		return problem.New(approval.WasDenied, "%s", judgement.Approval.Masked().Summary())
	default:
		return &approval.ChangeWaits{Approval: judgement.Approval.Masked()}
	}
}

// requestFor puts the author in the client profile, so that two authors of the same change have a request each.
func requestFor(caller identity.Caller, tool string, ch change, planned plan) (approval.Request, error) {
	arguments, badArguments := canonical(ch)
	basis, badBasis := canonical(planned.basis)
	attempt := approval.Attempt{Request: approval.Request{
		Origin: approval.Origin{ClientID: approval.ChangeClientID, Client: approval.ChangeClient},
		Call:   approval.Call{Tool: tool, Arguments: arguments, Preconditions: basis},
	}}
	if key := caller.Key; key != nil {
		attempt.KeyID, attempt.ClientProfile = key.ID, "key:"+key.ID
	} else {
		attempt.OnBehalfOf, attempt.ClientProfile = caller.Person.Email, "person:"+caller.Person.PersonID
	}
	err := cmp.Or(badArguments, badBasis, attempt.Prepare())
	return attempt.Request, err
}

// evidence warns the approvers where the portal cannot keep the author from being one of them.
func (p plan) evidence(author *approval.Author) (evidence []approval.Evidence) {
	if p.diff != "" {
		evidence = append(evidence, approval.Evidence{Label: approval.DiffLabel, Text: p.diff})
	}
	if len(author.People) == 0 {
		p.forecast = append(p.forecast, "The key that proposed this traces back to the database and to no person, so its holder could also approve it.")
	}
	return append(evidence, approval.Evidence{Label: approval.ForecastLabel, Text: sentences(p.forecast)})
}

// sentences puts each on one line, so that a name in one cannot pass for another.
func sentences(all []string) string {
	lines := make([]string, len(all))
	for i, sentence := range all {
		lines[i] = visible.Line(sentence)
	}
	return strings.Join(lines, "\n")
}

func canonical[Value any](value Value) (action.JSON, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", fmt.Errorf("encode a change: %w", err)
	}
	return action.Canonical(text)
}

func (s *Service) openChange(tx *database.Tx, caller identity.Caller, request approval.Request, planned plan) (judgement approval.Judgement, err error) {
	latest, err := store.LatestChange(tx, &request)
	if err != nil {
		return judgement, err
	}
	locked, facts, err := s.lockChange(s.lifecycle.Writer(tx, caller.Actor()), s.people.MaxAge(), latest...)
	if err != nil {
		return judgement, err
	}
	author, err := s.authorOf(tx, caller)
	if err != nil {
		return judgement, err
	}
	if caller.Person != nil {
		facts.Requester.PersonID = caller.Person.PersonID
	}
	request.Evidence = planned.evidence(author)
	judgement = approval.JudgeProposal(request, planned.title, author, facts)
	if outdated := judgement.Changes.Approval; outdated != nil {
		locked.Transition(outdated, facts.Approval.Status)
	}
	if judgement.Result != approval.OpenRequest {
		return judgement, locked.Err()
	}
	opening, err := store.ReadOpening(tx, maxPendingChanges, facts.Now, &request)
	if err == nil && !opening.HasRoom {
		err = problem.New(problem.TooManyPending, "%d changes are waiting, which is the limit. Have some decided, or cancel them.", maxPendingChanges)
	}
	locked.Open(judgement.Approval, true)
	return judgement, cmp.Or(err, locked.Err())
}

// lockChange locks a change, if an ID is given, and gathers the facts about it. These have no pause and no observation.
func (s *Service) lockChange(out *lifecycle.Writer, groupsMaxAge time.Duration, id ...string) (lifecycle.Locked, approval.Facts, error) {
	locked, err := s.lifecycle.Lock(out, store.Selection{IDs: id, GroupsMaxAge: groupsMaxAge})
	if err != nil {
		return locked, approval.Facts{}, err
	}
	facts := approval.Facts{Now: locked.Now, People: locked.People, NewID: store.NewID()}
	if len(locked.Approvals) > 0 {
		facts.Approval = locked.Approvals[0]
	}
	facts.Policy, err = s.lifecycle.Policy(out.Tx, locked.PolicyVersion)
	return locked, facts, err
}

func (s *Service) authorOf(tx *database.Tx, caller identity.Caller) (*approval.Author, error) {
	name, personIDs, err := credential.MadeBy(tx, caller)
	if err != nil {
		return nil, err
	}
	var behind []approval.Authority
	for _, id := range personIDs {
		person, err := s.people.AuthorOf(tx, id)
		if err != nil {
			return nil, err
		}
		behind = append(behind, *person.Person)
	}
	return approval.NewAuthor(name, behind), nil
}

// timeValue and textValue are facts of a basis. They are null for nil.
func timeValue(t *time.Time) action.JSON {
	if t == nil {
		return "null"
	}
	return action.String(t.UTC().Format(time.RFC3339Nano))
}

func textValue(text *string) action.JSON {
	if text == nil {
		return "null"
	}
	return action.String(*text)
}

// underPolicy is the basis of a change that ends when another version of the policy is published.
func underPolicy(version int) map[string]action.JSON {
	return map[string]action.JSON{approval.BasedOnPolicy: action.JSON(strconv.Itoa(version))}
}
