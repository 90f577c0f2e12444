package admin

import (
	"context"
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Coverage says whether the requests of a rule or a limit could be approved: Unfilled is the seats that nobody could fill.
type Coverage struct {
	// Rule holds only a name, a matcher and seats if it stands for a limit, which OfLimit says.
	Rule     *policy.Rule
	OfLimit  bool
	Unfilled []policy.Seat
	// OfChanges says that Rule is the policy's changes.
	OfChanges bool
	// Cause says why, unless the reason is just that too few people hold the roles.
	Cause string
	// OnlyEscalation says that its seats can be filled, and that Unfilled is the role which it escalates to.
	OnlyEscalation bool
}

// EmptySeats counts the people that the rule lacks.
func (s Coverage) EmptySeats() int { return countSeats(s.Unfilled) }

func countSeats(seats []policy.Seat) (people int) {
	for _, seat := range seats {
		people += seat.Count
	}
	return people
}

func understaffed(rules []Coverage) []Coverage {
	return keep(rules, func(s Coverage) bool { return s.EmptySeats() > 0 })
}

// approvers is what decides whether a rule's requests can be approved: role holders, keys and channels.
type approvers struct {
	holders []approval.Authority
	// keys are those that agents have.
	keys        []store.CallingKey
	channelsOff map[policy.Channel]string
}

func (s *Service) readApprovers(ctx context.Context, roles []string) (approvers, error) {
	holders, err := s.people.Holders(ctx, roles)
	if err != nil {
		return approvers{}, err
	}
	keys, err := store.CallingKeys(s.db.Query(ctx))
	return approvers{holders, keep(keys, func(key store.CallingKey) bool { return !key.Admin }), s.config.ChannelsOff}, err
}

// coverage lists the rules and then the limits that ask for approval, in the policy's order. Its changes comes last.
func (s approvers) coverage(p *policy.Policy) (rules []Coverage) {
	// Many rules ask for the same seats from the same clients.
	known := map[string]Coverage{}
	add := func(rule *policy.Rule, ofLimit bool) {
		asks := fmt.Sprintf("%v %q %q", rule.Seats(), rule.Channels, rule.Clients)
		coverage, found := known[asks]
		if !found {
			coverage.Unfilled, coverage.Cause = s.unfilled(rule)
			known[asks] = coverage
		}
		to := rule.Escalate.To
		if to != "" && len(coverage.Unfilled) == 0 && !slices.ContainsFunc(s.holders, func(person approval.Authority) bool { return holdsRole(person, to) }) {
			coverage = Coverage{Unfilled: []policy.Seat{{Role: to, Count: 1}}, Cause: "It escalates to that role, which nobody holds.", OnlyEscalation: true}
		}
		coverage.Rule, coverage.OfLimit = rule, ofLimit
		rules = append(rules, coverage)
	}
	for _, rule := range p.AllRules() {
		if rule.Effect == policy.RequireApproval {
			add(rule, false)
		}
	}
	for _, limit := range p.Limits {
		if limit.Over == policy.RequireApproval {
			add(&policy.Rule{Name: limit.Name, Matcher: limit.Matcher, Require: limit.Require, LaterStages: limit.LaterStages}, true)
		}
	}
	if p.Changes != nil {
		rules = append(rules, s.ofChanges(p.Changes))
	}
	return rules
}

func (s approvers) unfilled(rule *policy.Rule) (seats []policy.Seat, cause string) {
	// One person fills one seat in all the stages.
	require := rule.Seats()
	for channel, label := range s.channelsOff {
		if slices.Equal(rule.Channels, []policy.Channel{channel}) {
			return require, fmt.Sprintf("It can be approved only in %[1]s, and %[1]s is not set up.", label)
		}
	}
	keys := keep(s.keys, func(key store.CallingKey) bool { return rule.CoversClient(key.Client) })
	seats, cause = s.unfilledRoles(require, keys)
	at := slices.IndexFunc(require, func(seat policy.Seat) bool { return seat.Role == policy.RequesterRole })
	if why := whyNoRequester(keys); at >= 0 && why != "" {
		return append(seats, require[at]), why
	}
	return seats, cause
}

// unfilledRoles allows for a key that is fixed to one of the approvers, who has no vote on that key's calls.
func (s approvers) unfilledRoles(require []policy.Seat, keys []store.CallingKey) (seats []policy.Seat, cause string) {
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
