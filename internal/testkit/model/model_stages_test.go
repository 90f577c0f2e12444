package model

import (
	"fmt"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/client"
)

// A panel is the seats that one rule asks for in one stage of a request.
type panel struct {
	rule
	stage int
	asks  []role
}

// panelsOf puts the seats of a rule without stages in the request's last stage.
func panelsOf(rules ...rule) (panels []panel) {
	lastStage := 0
	for _, r := range rules {
		lastStage = max(lastStage, len(r.later))
	}
	for _, r := range rules {
		if len(r.later) == 0 {
			panels = append(panels, panel{r, lastStage, r.seats})
			continue
		}
		for stage, seats := range append([][]role{r.seats}, r.later...) {
			panels = append(panels, panel{r, stage, seats})
		}
	}
	return panels
}

func (p panel) takes(v vote) bool { return len(p.later) == 0 || v.stage == p.stage }

func (p panel) openToEscalation() []role {
	return where(p.asks, func(seat role) bool { return seat != requester })
}

func (p panel) escalatedAfter(wait time.Duration) bool {
	return p.escalateTo != "" && wait >= escalateAfter && len(p.openToEscalation()) > 0
}

// seated counts the seats that the votes fill.
func (p panel) seated(votes []vote) int {
	votes = where(votes, func(v vote) bool { return v.choice == client.Approve && p.takes(v) && p.accepts(v) })
	for i, v := range votes {
		if p.escalatedAfter(v.waited) && slices.Contains(v.roles, p.escalateTo) {
			votes[i].roles = slices.Concat(v.roles, p.openToEscalation())
		}
	}
	return mostSeated(p.asks, votes)
}

func (p panel) filledBy(votes []vote) bool {
	overridden := slices.ContainsFunc(votes, func(v vote) bool {
		return v.choice == client.Override && slices.Contains(v.roles, owner) && p.accepts(v)
	})
	return p.overridable && overridden || p.seated(votes) == len(p.asks)
}

// turn is the first stage that is not filled, or else the last.
func (w *world) turn(a *approval) int {
	var all, unfilled []int
	for _, p := range panelsOf(a.quorums()...) {
		votes := a.votes
		if a.status == client.StatusPending {
			votes = w.votesNow(a, p.rule)
		}
		if all = append(all, p.stage); !p.filledBy(votes) {
			unfilled = append(unfilled, p.stage)
		}
	}
	return slices.Min(append(unfilled, slices.Max(append(all, 0))))
}

// whoseTurn names the stage whose turn it is, and its roles.
func (w *world) whoseTurn(a *approval) string {
	stage := w.turn(a)
	var roles []role
	for _, p := range panelsOf(a.quorums()...) {
		if p.stage == stage {
			roles = append(roles, p.asks...)
		}
	}
	slices.Sort(roles)
	return fmt.Sprint(stage, slices.Compact(roles))
}

// voteNow is a vote with the stage and the wait that it would be recorded with.
func (w *world) voteNow(a *approval, person string, choice client.Choice, roles []role) vote {
	stage, began := w.turn(a), max(a.opened, a.turnSet)
	for _, v := range a.votes {
		if v.choice == client.Approve && v.stage < stage {
			began = max(began, v.at)
		}
	}
	return vote{person: person, choice: choice, roles: roles, stage: stage, at: w.now, waited: w.now - began}
}

// rolesInTurn lists the roles that may approve now or, with past, that have had their turn too.
func (w *world) rolesInTurn(a *approval, past bool) (roles []role) {
	now := w.voteNow(a, "", "", nil)
	for _, p := range panelsOf(a.quorums()...) {
		if p.stage == now.stage || past && p.stage < now.stage {
			roles = append(roles, p.asks...)
		}
		escalatedOnce := slices.ContainsFunc(a.votes, func(v vote) bool { return v.stage == p.stage && p.escalatedAfter(v.waited) })
		if past && escalatedOnce || a.status == client.StatusPending && p.stage == now.stage && p.escalatedAfter(now.waited) {
			roles = append(roles, p.escalateTo)
		}
	}
	return roles
}

// addsTo reports whether a new vote in one role could count where its voter's earlier one does not.
func (a *approval) addsTo(earlier *vote, next vote, held role) bool {
	if earlier == nil || !slices.Contains(earlier.roles, held) || !earlier.signed && a.takesPasskey() {
		return true
	}
	return slices.ContainsFunc(panelsOf(a.quorums()...), func(p panel) bool {
		escalated := p.escalateTo == held && p.escalatedAfter(next.waited)
		reachesMore := escalated && !p.escalatedAfter(earlier.waited) && slices.ContainsFunc(p.asks, func(seat role) bool { return seat != held })
		return p.stage == next.stage && (reachesMore || !p.takes(*earlier) && (escalated || slices.Contains(p.asks, held)))
	})
}

// neededEarlier reports whether a stage that is over would reopen without this person's vote.
func (w *world) neededEarlier(a *approval, person string) bool {
	without, stage := *a, w.turn(a)
	without.votes = where(a.votes, func(v vote) bool { return v.person != person || v.stage >= stage })
	return w.turn(&without) < stage
}
