package admin

import (
	"context"
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Staffing is a rule, and the seats of it that everyone together could not fill.
type Staffing struct {
	Rule     *policy.Rule
	Unfilled []policy.Seat
	// Cause says why, unless the reason is just that too few people hold the roles.
	Cause string
}

// Short counts the people that the rule lacks.
func (s Staffing) Short() int { return countSeats(s.Unfilled) }

func countSeats(seats []policy.Seat) (people int) {
	for _, seat := range seats {
		people += seat.Count
	}
	return people
}

func understaffed(rules []Staffing) []Staffing {
	return keep(rules, func(s Staffing) bool { return s.Short() > 0 })
}

// staff is all that decides whether a rule's requests can be approved.
type staff struct {
	holders []approval.Authority
	// keys are those that agents have.
	keys     []store.CallingKey
	hasSlack bool
}

func (s *Service) readStaff(ctx context.Context, roles []string) (staff, error) {
	holders, err := s.directory.Holders(ctx, roles)
	if err != nil {
		return staff{}, err
	}
	keys, err := store.CallingKeys(s.db.Query(ctx))
	return staff{holders, keep(keys, func(key store.CallingKey) bool { return !key.Admin }), s.config.HasSlack}, err
}

// staffing covers the rules that ask for approval, in the policy's order.
func (s staff) staffing(p *policy.Policy) (rules []Staffing) {
	// Many rules ask for the same seats from the same clients.
	known := map[string]Staffing{}
	for _, rule := range p.AllRules() {
		if rule.Effect != policy.RequireApproval {
			continue
		}
		asks := fmt.Sprintf("%v %q %q", rule.Require, rule.Channels, rule.Clients)
		staffing, found := known[asks]
		if !found {
			staffing.Unfilled, staffing.Cause = s.unfilled(rule)
			known[asks] = staffing
		}
		staffing.Rule = rule
		rules = append(rules, staffing)
	}
	return rules
}

func (s staff) unfilled(rule *policy.Rule) (seats []policy.Seat, cause string) {
	if !s.hasSlack && slices.Equal(rule.Channels, []policy.Channel{policy.Slack}) {
		return rule.Require, "It can be approved only in Slack, and Slack is not set up."
	}
	keys := keep(s.keys, func(key store.CallingKey) bool { return rule.CoversClient(key.Client) })
	seats, cause = s.unfilledRoles(rule.Require, keys)
	at := slices.IndexFunc(rule.Require, func(seat policy.Seat) bool { return seat.Role == policy.RequesterRole })
	if why := whyNoRequester(keys); at >= 0 && why != "" {
		return append(seats, rule.Require[at]), why
	}
	return seats, cause
}

// unfilledRoles allows for a key that is fixed to one of the approvers, who has no vote on that key's calls.
func (s staff) unfilledRoles(require []policy.Seat, keys []store.CallingKey) (seats []policy.Seat, cause string) {
	seats, seated := approval.Unfilled(require, s.holders)
	for _, key := range keys {
		if len(seats) > 0 || key.Person == nil || seated[key.Person.PersonID] == "" {
			continue
		}
		others := keep(s.holders, func(person approval.Authority) bool { return !person.MayBe(key.OnBehalfOf) })
		if seats, _ = approval.Unfilled(require, others); len(seats) > 0 {
			cause = fmt.Sprintf("A key of the client %q is fixed to %s, who cannot approve the calls that are made for them.", key.Client, key.OnBehalfOf)
		}
	}
	return seats, cause
}

// whyNoRequester is empty if every one of the keys makes calls for someone who could approve them.
func whyNoRequester(keys []store.CallingKey) string {
	if len(keys) == 0 {
		return "It asks the person that a call is for, and no client that it covers has a key yet. Create a key that is fixed to that person."
	}
	for _, key := range keys {
		switch {
		case key.OnBehalfOf == "" && !key.NamesPeople:
			return fmt.Sprintf("A key of the client %q is fixed to nobody, and has made no recent request on behalf of anyone known. "+
				"Replace it with a key that is fixed to a person, or send on_behalf_of with its calls.", key.Client)
		case key.OnBehalfOf != "" && key.Person == nil:
			return fmt.Sprintf("A key of the client %q is fixed to %s, and nobody has signed in with that as a verified address.", key.Client, key.OnBehalfOf)
		case key.OnBehalfOf != "" && key.Person.Suspended:
			return fmt.Sprintf("A key of the client %q is fixed to %s, who is suspended or deactivated.", key.Client, key.OnBehalfOf)
		}
	}
	return ""
}
