package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// The events of an observation. One that runs out has no second event, since the first says when it will.
const (
	ObservationStarted audit.Type = "observation_started"
	ObservationEnded   audit.Type = "observation_ended"
)

// MaxObservation is how long an observation may last, so that a client cannot be left unenforced and forgotten.
const MaxObservation = 14 * 24 * time.Hour

// StartObserving has the gate release a client's calls where the policy would ask. It replaces any observation that
// the client has, so that one can be extended without a gap. Admins only.
func (s *Service) StartObserving(ctx context.Context, caller identity.Caller, client string, seconds int64) (started store.Observation, err error) {
	if err := caller.RequireAdmin(); err != nil {
		return started, err
	}
	if most := int64(MaxObservation.Seconds()); seconds < 1 || seconds > most {
		return started, problem.New(problem.Invalid, "An observation lasts from 1 second to 14 days, which is %d seconds.", most)
	}
	ch := &observing{Seconds: seconds}
	if ch.ClientID, err = s.clientNamed(ctx, client); err != nil {
		return started, err
	}
	err = s.makeChange(ctx, caller, startObservingTool, ch)
	return ch.started, err
}

// observing is the change that starts an observation. Its time runs from when it is applied.
type observing struct {
	ClientID string `json:"client_id"`
	Seconds  int64  `json:"seconds"`

	started store.Observation
}

func (o *observing) length() time.Duration { return time.Duration(o.Seconds) * time.Second }

func (o *observing) plan(c *changing) (plan, error) {
	active, err := store.ActiveObservations(c.tx.Query(), o.ClientID)
	if err != nil {
		return plan{}, err
	}
	name, err := store.ClientName(c.tx, o.ClientID)
	return plan{
		narrows: len(active) > 0 && !c.now.Add(o.length()).After(active[0].EndsAt),
		title:   fmt.Sprintf("Observe %s for %s", name, policy.FormatDuration(o.length())), basis: map[string]action.JSON{"client": action.String(name)},
		forecast: []string{fmt.Sprintf("For that long, every call of %s that the policy would ask about would run without approval.", name)},
	}, err
}

func (o *observing) apply(c *changing) (string, error) {
	replaced, err := store.ActiveObservations(c.tx.Query(), o.ClientID)
	if err != nil {
		return "", err
	}
	for _, earlier := range replaced {
		if err := endObservation(c.out, earlier, c.now); err != nil {
			return "", err
		}
	}
	row := store.Observation{ID: uuid.NewString(), ClientID: o.ClientID, StartedBy: c.out.Actor.Name, StartedAt: c.now, EndsAt: c.now.Add(o.length())}
	if err := store.InsertObservation(c.tx, &row); err != nil {
		return "", err
	}
	o.started, err = store.ReadObservation(c.tx.Query(), row.ID)
	c.out.Emit(ObservationStarted, payloadOfObservation(o.started))
	return row.ID, err
}

// StopObserving ends an observation. It succeeds only if the client's calls are enforced afterwards. Admins only.
func (s *Service) StopObserving(ctx context.Context, caller identity.Caller, id string) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	named, err := store.ReadObservation(s.db.Query(ctx), id)
	if err != nil {
		return err
	}
	return s.holdingReleases(ctx, caller, func(out *lifecycle.Writer, now time.Time) error {
		active, err := store.ActiveObservations(out.Tx.Query(), named.ClientID)
		switch {
		case err != nil || len(active) == 0:
			return err
		case active[0].ID != named.ID:
			return problem.New(problem.Conflict, "That observation has ended, but %s is still observed under a later one, %s.", named.Client, active[0].ID)
		default:
			return endObservation(out, active[0], now)
		}
	})
}

// Observations lists the active observations and the latest that have ended. Admins and auditors only.
func (s *Service) Observations(ctx context.Context, caller identity.Caller) ([]store.Observation, error) {
	if err := caller.RequireSeesAll(); err != nil {
		return nil, err
	}
	return store.ListObservations(s.db.Query(ctx))
}

// ActiveObservations lists those that have not ended. Admins and auditors only.
func (s *Service) ActiveObservations(ctx context.Context, caller identity.Caller) ([]store.Observation, error) {
	if err := caller.RequireSeesAll(); err != nil {
		return nil, err
	}
	return store.ActiveObservations(s.db.Query(ctx), "")
}

// ObservationReport counts an observation's calls by rule and tool. Admins and auditors only.
func (s *Service) ObservationReport(ctx context.Context, caller identity.Caller, id string) (store.ObservationReport, error) {
	if err := caller.RequireSeesAll(); err != nil {
		return store.ObservationReport{}, err
	}
	found, err := store.ReadObservation(s.db.Query(ctx), id)
	if err != nil {
		return store.ObservationReport{}, err
	}
	return store.ReportOn(s.db.Query(ctx), found)
}

func endObservation(out *lifecycle.Writer, o store.Observation, now time.Time) error {
	o.EndsAt = now
	out.Emit(ObservationEnded, payloadOfObservation(o))
	return store.EndObservation(out.Tx, o.ID, now)
}

func payloadOfObservation(o store.Observation) audit.Payload {
	return audit.Payload{ClientID: o.ClientID, Client: o.Client, ExpiresAt: o.EndsAt.UTC(), Details: map[string]string{"observation_id": o.ID}}
}

// holdingReleases makes a change between judgements: those before it have committed, and those after it see it.
// It has no time limit of its own, so that it outlasts a release that is stuck.
func (s *Service) holdingReleases(ctx context.Context, caller identity.Caller, change func(out *lifecycle.Writer, now time.Time) error) error {
	return s.transact(ctx, holdsReleases, caller, func(c *changing) error { return change(c.out, c.now) })
}
