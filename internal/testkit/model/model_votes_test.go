package model

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// A vote keeps every role that the person held and the request named.
type vote struct {
	person           string
	choice           client.Choice
	roles            []role
	remember, signed bool
	// waited is how long its stage had waited.
	stage      int
	at, waited time.Duration
}

func (w *world) holds(a *approval, person string, wanted role) bool {
	if person == a.call.behalf && wanted != owner {
		return wanted == requester
	}
	return slices.Contains(w.mappings, mapping{person, wanted})
}

// quorums lists everyone whom a request asks.
func (a *approval) quorums() []rule {
	return append(where(a.rules, func(r rule) bool { return !r.standsIn || a.askedDefault }), a.beyondRules()...)
}

// beyondRules lists whom a request asks because of the calls before it.
func (a *approval) beyondRules() []rule {
	if len(a.limits) == 0 {
		return a.holds
	}
	return slices.Concat(a.holds, seatsOf(a.limits, a.rules[0]))
}

// votesMeet goes by the roles that people held when they voted.
func (a *approval) votesMeet(quorums []rule) bool {
	return !slices.ContainsFunc(quorums, func(r rule) bool { return !r.metBy(a.votes) })
}

// rolesFor is empty if the person may not make this choice.
func (w *world) rolesFor(a *approval, person string, choice client.Choice) (roles []role) {
	overridable := true
	for _, r := range a.quorums() {
		overridable = overridable && r.overridable
	}
	if choice != client.Override {
		roles = w.rolesInTurn(a, choice == client.Deny || a.status != client.StatusPending)
	}
	if overridable && choice != client.Approve {
		roles = append(roles, owner)
	}
	return where(roles, func(r role) bool { return w.holds(a, person, r) })
}

func (w *world) eligible(a *approval, person string) bool {
	return len(w.rolesFor(a, person, client.Deny)) > 0
}

func (w *world) decide(a *approval, o operation) reply {
	person, choice := o.person, o.choice
	roles := w.rolesFor(a, person, choice)
	earlier := last(a.votes, func(v vote) bool { return v.person == person })
	isRepeated := func(v vote) bool { return v.person == person && v.choice == choice }
	repeat := slices.ContainsFunc(a.votes, isRepeated)
	cast := w.voteNow(a, person, choice, roles)
	cast.remember, cast.signed = o.remember, o.signed
	switch {
	case repeat && a.status != client.StatusPending:
		return a.shown()
	case repeat && earlier.stage != cast.stage && (len(roles) == 0 || w.neededEarlier(a, person)):
		return a.shown()
	case len(roles) == 0:
		return refused(client.CodeNotEligible)
	case a.status != client.StatusPending || earlier != nil && choice == client.Deny:
		return refused(client.CodeApprovalDecided)
	case o.remember && a.offer == offer{}:
		return refused(client.CodeInvalidRequest)
	}
	// An override stands beside the person's approval. A repeat replaces the vote only if it could count where the vote does not.
	if !repeat || slices.ContainsFunc(roles, func(r role) bool { return a.addsTo(earlier, cast, r) }) {
		if choice != client.Deny && !o.signed && a.takesPasskey() {
			return refused(client.CodeStepUpRequired)
		}
		a.votes = append(where(a.votes, func(v vote) bool { return !isRepeated(v) }), cast)
	}
	if choice != client.Deny {
		w.grantIfAgreed(a)
		return a.shown()
	}
	a.status = client.StatusDenied
	for _, r := range a.rules {
		a.deniedUntil = max(a.deniedUntil, w.now+cmp.Or(r.denyFor, time.Hour))
	}
	return a.shown()
}

func (w *world) grantIfAgreed(a *approval) {
	if !w.agreedNow(a, a.quorums()) {
		return
	}
	a.status = client.StatusGranted
	a.expires = w.now + a.shortest(func(r rule) time.Duration { return r.useWithin })
	if a.ttl > 0 {
		a.expires = min(a.expires, a.opened+a.ttl)
	}
	w.rememberIfChosen(a)
}

func (w *world) grantAllAgreed() {
	for i := range w.approvals {
		if a := &w.approvals[i]; a.status == client.StatusPending {
			w.grantIfAgreed(a)
		}
	}
}

func (w *world) inbox(person string) reply {
	var ids []string
	for _, a := range w.approvals {
		if a.status == client.StatusPending && w.awaits(&a, person) {
			ids = append(ids, a.id)
		}
	}
	return reply{http: http.StatusOK, inbox: inOrder(ids)}
}

// awaits reports whether the person holds a role that they have not voted in, and in which a newcomer would fill a seat.
func (w *world) awaits(a *approval, person string) bool {
	earlier := last(a.votes, func(v vote) bool { return v.person == person })
	for _, held := range w.rolesFor(a, person, client.Approve) {
		newcomer := w.voteNow(a, "newcomer", client.Approve, []role{held})
		newcomer.signed = true
		if !a.addsTo(earlier, newcomer, held) || w.neededEarlier(a, person) {
			continue
		}
		for _, p := range panelsOf(a.quorums()...) {
			votes := w.votesNow(a, p.rule)
			if p.stage == newcomer.stage && p.seated(append(votes, newcomer)) > p.seated(votes) {
				return true
			}
		}
	}
	return false
}

// mostSeated tries every way to give each seat to a different voter, or to nobody.
func mostSeated(seats []role, votes []vote) int {
	if len(seats) == 0 {
		return 0
	}
	most := mostSeated(seats[1:], votes)
	for _, v := range votes {
		if slices.Contains(v.roles, seats[0]) {
			most = max(most, 1+mostSeated(seats[1:], where(votes, func(other vote) bool { return other.person != v.person })))
		}
	}
	return most
}

func (a *approval) shortest(deadline func(rule) time.Duration) time.Duration {
	unset := 5 * time.Minute
	if a.call.operationKey != "" {
		unset = 24 * time.Hour
	}
	var deadlines []time.Duration
	for _, r := range a.rules {
		deadlines = append(deadlines, cmp.Or(deadline(r), unset))
	}
	return slices.Min(deadlines)
}

func (w *world) agreedNow(a *approval, rules []rule) bool {
	return !slices.ContainsFunc(rules, func(r rule) bool { return !r.metBy(w.votesNow(a, r)) })
}

// votesNow leaves out the roles that people have lost, if the rule minds that.
func (w *world) votesNow(a *approval, r rule) []vote {
	votes := slices.Clone(a.votes)
	for i, v := range votes {
		votes[i].roles = where(v.roles, func(held role) bool { return r.decisionTime || w.holds(a, v.person, held) })
	}
	return votes
}

func (r rule) metBy(votes []vote) bool {
	return !slices.ContainsFunc(panelsOf(r), func(p panel) bool { return !p.filledBy(votes) })
}
