package admin

import (
	"context"
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/store"
)

// The events of a pause.
const (
	CallsPaused  audit.Type = "calls_paused"
	CallsResumed audit.Type = "calls_resumed"
)

// MaxOwnPauses is how many pauses someone who is not an admin may have in force.
const MaxOwnPauses = 20

// Pause has every replica refuse matching calls from the moment that it returns. Admins pause anything, and other
// people the calls made for themselves.
func (s *Service) Pause(ctx context.Context, caller identity.Caller, typed NewPause) (pause store.Pause, err error) {
	if pause, err = s.preparePause(ctx, caller, typed); err != nil {
		return pause, err
	}
	err = s.holdingReleases(ctx, caller, func(out *lifecycle.Writer, now time.Time) error {
		if !caller.Admin {
			if err := requireRoomForPause(out.Tx, caller.Person.PersonID); err != nil {
				return err
			}
		}
		pause.PausedAt = now
		if pause, err = store.InsertPause(out.Tx, pause); err != nil {
			return err
		}
		payload := payloadOfPause(pause)
		payload.Reason = pause.Reason
		out.Emit(CallsPaused, payload)
		return nil
	})
	return pause, err
}

func requireRoomForPause(tx *database.Tx, personID string) error {
	count, err := store.CountOwnPauses(tx, personID)
	if err == nil && count >= MaxOwnPauses {
		return problem.New(problem.Conflict, "You have %d pauses, which is the limit. Lift one, and then pause more widely, as by leaving the tool out.", count)
	}
	return err
}

// HintsOn warns, by ID, of each pause whose tool may be misspelled. Only admins are warned, since a hint says what
// other people's agents have called.
func (s *Service) HintsOn(ctx context.Context, caller identity.Caller, pauses ...store.Pause) map[string]string {
	if !caller.Admin || !slices.ContainsFunc(pauses, func(pause store.Pause) bool { return pause.Tool != "" }) {
		return nil
	}
	tools, err := store.RecentTools(s.db.Query(ctx))
	if err != nil {
		// The pauses are in force, so this must not look like a failure to pause.
		s.config.Log.WarnContext(ctx, "could not compare pauses with recent calls", "error", err)
		return nil
	}
	hints := map[string]string{}
	for _, pause := range pauses {
		if pause.Tool != "" && !slices.ContainsFunc(tools, pause.CoversTool) {
			hints[pause.ID] = "No recent call was of a tool that matches " + pause.Tool + ". Check its spelling."
		}
	}
	return hints
}

// Pauses lists the pauses in force, newest first. Admins and auditors see all. Anyone else sees none that names
// another person, and a key none that names another client.
func (s *Service) Pauses(ctx context.Context, caller identity.Caller) ([]store.Pause, error) {
	return store.ListPauses(s.db.Query(ctx), pausesSeenBy(caller))
}

// PausesForBanner is Pauses without those that other people have put on their own calls.
func (s *Service) PausesForBanner(ctx context.Context, caller identity.Caller) ([]store.Pause, error) {
	filter := pausesConcerning(caller)
	filter.OrByAdmin = caller.SeesAll()
	return store.ListPauses(s.db.Query(ctx), filter)
}

func pausesSeenBy(caller identity.Caller) store.PauseFilter {
	if caller.SeesAll() {
		return store.PauseFilter{Everyone: true}
	}
	return pausesConcerning(caller)
}

func pausesConcerning(caller identity.Caller) store.PauseFilter {
	if key := caller.Key; key != nil {
		return store.PauseFilter{ClientID: key.ClientID, PersonID: key.PersonID, OnBehalfOf: key.OnBehalfOf}
	}
	filter := store.PauseFilter{PersonID: caller.Person.PersonID}
	if caller.Person.EmailVerified {
		filter.OnBehalfOf = caller.Person.Email
	}
	return filter
}

// MayResume reports whether the caller may lift a pause. A pause that an admin put on a person is not that person's own.
func MayResume(caller identity.Caller, pause store.Pause) bool {
	return caller.Admin || caller.Person != nil && pause.IsOwnOf(caller.Person.PersonID)
}

// Resume lifts a pause.
func (s *Service) Resume(ctx context.Context, caller identity.Caller, id string) error {
	return s.makeChange(ctx, caller, liftPauseTool, &resumption{PauseID: id})
}

// resumption is the change that lifts a pause.
type resumption struct {
	PauseID string `json:"pause_id"`
}

func (r *resumption) lock(c *changing) (store.Pause, error) {
	pause, err := store.LockPause(c.tx, r.PauseID, pausesSeenBy(c.caller))
	if err == nil && !MayResume(c.caller, pause) {
		err = problem.New(problem.Forbidden, "This pause is not your own, so only an admin may lift it.")
	}
	return pause, err
}

func (r *resumption) plan(c *changing) (plan, error) {
	pause, err := r.lock(c)
	if err != nil {
		return plan{}, err
	}
	r.PauseID = pause.ID
	return plan{
		// Anyone may undo a pause of their own calls.
		narrows: c.caller.Person != nil && pause.IsOwnOf(c.caller.Person.PersonID),
		title:   "Lift a pause: " + pause.Summary(), basis: map[string]action.JSON{"paused_at": timeValue(&pause.PausedAt)},
		forecast: []string{pause.Summary() + " would be judged by the policy again.", pause.PausedBy + " paused them, saying: " + pause.Reason},
	}, nil
}

func (r *resumption) apply(c *changing) (string, error) {
	pause, err := r.lock(c)
	if err != nil {
		return "", err
	}
	c.out.Emit(CallsResumed, payloadOfPause(pause))
	return "", store.DeletePause(c.tx, pause)
}

// payloadOfPause keeps the tool among the details, because it is a pattern and not the tool of a call.
func payloadOfPause(pause store.Pause) audit.Payload {
	payload := audit.Payload{Client: pause.Client, OnBehalfOf: pause.OnBehalfOf, Details: map[string]string{"pause_id": pause.ID}}
	if pause.ClientID != nil {
		payload.ClientID = *pause.ClientID
	}
	if pause.Tool != "" {
		payload.Details["tool"] = pause.Tool
	}
	return payload
}
