package review

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/store"
)

// Review is an approval with all that a person needs to judge it.
type Review struct {
	Approval *approval.Approval
	Now      time.Time
	Powers   Powers
	Seats    []Seat
	// EscalatedTo is some of the people who could fill a seat now only by escalation. A client is not told who they are.
	EscalatedTo []store.Holder
	// Replaced is nil unless the approval replaces another.
	Replaced *Replaced
	// Amends is nil unless the approval is an amendment, and AmendedTo unless it has been amended.
	Amends, AmendedTo *Amendment
	// Released is a remembered approval's latest releases, newest first.
	Released []store.ReleaseInBrief
	// Releases is the latest releases of the same call, or of a batch's members. One whose approval the caller
	// may not see does not name it.
	Releases     []approval.Execution
	MoreReleases bool
	// Unsettled has, by execution ID, the masked arguments of each of its own calls whose outcome needs settling.
	Unsettled map[string]action.JSON
	// Denials is the latest denied requests for the same tool in the same run.
	Denials  []*approval.Approval
	Timeline []Event
	// Comments is empty for a client.
	Comments []Comment
	// HeldBy is the denials that held the call, where the caller may see them.
	HeldBy []*approval.Approval
	// DenialHolds says that a denial of this request holds other calls on its subject, while it stands.
	DenialHolds      bool
	SubjectCalls     []SubjectCall
	MoreSubjectCalls bool
	// Masks has the kind of each unlisted mask in the call. ImitatesMask says that the agent wrote text that looks like one.
	Masks        []mask.Kind
	ImitatesMask bool
	// Pauses is those that stop a call of an open approval.
	Pauses []store.Pause
	// MayPause says that the caller could pause the client: as an admin, or for the calls made for them.
	MayPause bool
}

// Event is an entry in an approval's timeline.
type Event = store.TimelineEvent

// Now reads the database's clock, which all deadlines are compared with.
func (s *Service) Now(ctx context.Context) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	return s.db.Now(ctx)
}

// PausesOn lists the pauses that stop a call of an approval that Get has returned.
func (s *Service) PausesOn(ctx context.Context, a *approval.Approval) ([]store.Pause, error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	return store.PausesOn(s.db.Query(ctx), a)
}

// Review is Get with the approval's context, and what the caller could do about it through a channel.
func (s *Service) Review(ctx context.Context, caller identity.Caller, id string, channel policy.Channel) (*Review, error) {
	current, err := s.lifecycle.Read(ctx, id)
	if err != nil {
		return nil, err
	}
	a := current.Approval
	if caller = s.asReader(ctx, caller); !lifecycle.CanSee(caller, a) {
		return nil, store.ErrNoApproval
	}
	r := &Review{Now: current.Now}
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) error {
		if err := store.LoadMembers(tx, a); err != nil {
			return err
		}
		if err := s.updateLimits(tx, caller, current); err != nil {
			return err
		}
		around, err := store.ReadRelated(tx, a, s.people.MaxAge())
		if err != nil {
			return err
		}
		a.Deciders = around.Deciders
		r.Approval, r.Timeline = shownTo(caller, a), around.Timeline
		r.Powers, r.Seats = powersOf(caller, a, channel), seatsOf(caller, a, around.Holders)
		if caller.Person != nil {
			r.EscalatedTo = escalatedTo(a.Progress(), around.Holders, r.Seats)
		}
		if err := s.admitToken(tx, caller, a, current.PolicyVersion); problem.Is(err, problem.NotEligible) {
			r.Powers = r.Powers.withoutDeciding(a, err)
		} else if err != nil {
			return err
		}
		if caller.Admin && lifecycle.IsAuthor(caller, a) {
			if r.Powers.CollectKey, err = credential.AwaitsCollection(tx, a.ID); err != nil {
				return err
			}
		}
		r.Masks, r.ImitatesMask = a.UnlistedMasks(), a.ImitatesMask()
		r.Powers.Reveal = r.Powers.Settle && len(r.Masks) > 0
		maskTimeline(r.Timeline, a)
		if r.Unsettled, err = unsettledCalls(tx, a); err != nil {
			return err
		}
		if r.Pauses, err = store.PausesOn(tx.Query(), a); err != nil {
			return err
		}
		r.MayPause = !a.IsChange() && (caller.Admin || caller.Person != nil && a.IsFor(*caller.Person))
		past := history{tx: tx, caller: caller, of: a}
		if r.Replaced, err = past.replaced(); err != nil {
			return err
		}
		if r.Amends, r.AmendedTo, err = past.amendments(); err != nil {
			return err
		}
		if a.RememberedFrom != "" {
			if r.Released, err = store.LatestReleases(tx, a.ID, releasesOnPage); err != nil {
				return err
			}
		}
		if caller.Person != nil {
			if r.Comments, err = maskedComments(tx.Query(), a); err != nil {
				return err
			}
			r.Powers.Comment = checkRoomForComment(a, len(r.Comments)) == nil
		}
		if r.Denials, err = past.denials(around.DenialIDs); err != nil {
			return err
		}
		if r.HeldBy, err = past.denials(a.Requirement.HeldBy()); err != nil {
			return err
		}
		if r.DenialHolds, err = s.denialHolds(tx, current); err != nil {
			return err
		}
		if r.SubjectCalls, r.MoreSubjectCalls, err = past.subjectCalls(); err != nil {
			return err
		}
		r.Releases, r.MoreReleases, err = past.releases(around.Releases)
		return err
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}
