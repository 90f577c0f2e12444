package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/store"
)

// leftOut are the types of event that change nothing about an approval, and of which there can be any number.
var leftOut = []audit.Type{audit.CallDenied, audit.Replayed, audit.Commented, audit.Revealed}

// opening are the types of event that open a request, or release a call that needed none.
var opening = []audit.Type{audit.RequireApproval, audit.Remembered, audit.CallAllowed, audit.CallObserved}

func (s *Service) addEvents(ctx context.Context, d *draft) error {
	// What has only just happened has no place in the chain yet.
	if err := s.Chain.Seal(ctx); err != nil {
		return err
	}
	seqs, passkeyIDs, err := s.eventsOfApproval(ctx, d)
	if err != nil {
		return fmt.Errorf("find the events of an approval: %w", err)
	}
	for _, wanted := range d.otherEvents(passkeyIDs) {
		if seq, err := s.Reports.Find(ctx, wanted); err != nil {
			return err
		} else if seq != 0 {
			seqs = append(seqs, seq)
		}
	}
	links, err := s.Chain.Excerpt(ctx, seqs)
	if damage, isBreak := errors.AsType[*chain.Break](err); isBreak {
		d.ChainBroken = damage.Why
	} else if err != nil {
		return err
	}
	for _, link := range links {
		if err := d.addEvent(link); err != nil {
			return err
		}
	}
	if len(links) == 0 || d.ChainBroken != "" || d.withholding {
		return nil
	}
	return s.addCheckpoint(ctx, d, links[len(links)-1].Seq)
}

func (s *Service) addCheckpoint(ctx context.Context, d *draft, seq int64) error {
	run, err := s.Chain.RunOf(ctx, seq)
	if err != nil {
		return err
	}
	d.Checkpoint = &client.EvidenceCheckpoint{FirstSeq: run.First, Seq: run.Last.Seq, Hash: run.Last.Hash.String()}
	d.Checkpoint.Signed, err = json.Marshal(run.Checkpoint)
	return err
}

// eventsOfApproval also finds what its votes rest on in related requests, and the passkeys that signed them.
func (s *Service) eventsOfApproval(ctx context.Context, d *draft) (seqs []int64, passkeyIDs []string, err error) {
	if d.ApprovalID == "" {
		return nil, nil, nil
	}
	var released []string
	for _, release := range d.Releases {
		released = append(released, release.ExecutionID)
	}
	wanted := s.DB.Query(ctx).Where("e.approval_id = ? AND e.type NOT IN ? AND (e.payload ->> 'execution_id' IS NULL OR e.payload ->> 'execution_id' IN ?)",
		d.ApprovalID, leftOut, released)
	// Only the release that uses up a batch or a scope records that status, and the file may not list that release.
	wanted = wanted.Or("e.approval_id = ? AND e.type = ? AND e.payload ->> 'status' = ?", d.ApprovalID, audit.Consumed, approval.Consumed)
	if d.RememberedFrom != "" {
		wanted = wanted.Or("e.approval_id = ? AND e.type IN ?", d.RememberedFrom, []audit.Type{audit.Decided, audit.Granted})
	}
	// An amender's approval is signed as their amendment of the original.
	originals := s.DB.Query(ctx).Table("approvals").Select("amends").Where("id = ?", cmp.Or(d.RememberedFrom, d.ApprovalID))
	wanted = wanted.Or("e.approval_id = (?) AND e.type = ?", originals, audit.Amended)
	var found []struct {
		Seq       int64
		PasskeyID string
	}
	err = s.DB.Query(ctx).Table("events e").Joins("JOIN event_seals s ON s.event_id = e.id").Where(wanted).
		Select("s.seq, coalesce(e.payload -> 'assertion' ->> 'passkey_id', '') AS passkey_id").Scan(&found).Error
	for _, event := range found {
		if seqs = append(seqs, event.Seq); event.PasskeyID != "" && !slices.Contains(passkeyIDs, event.PasskeyID) {
			passkeyIDs = append(passkeyIDs, event.PasskeyID)
		}
	}
	return seqs, passkeyIDs, err
}

// otherEvents describes those that belong to no approval.
func (d *draft) otherEvents(passkeyIDs []string) (wanted []report.Wanted) {
	for _, id := range passkeyIDs {
		wanted = append(wanted, report.Wanted{Type: passkey.Added, Is: func(p audit.Payload) bool { return p.Details["passkey_id"] == id }})
	}
	if d.Policy.SHA256 != "" {
		wanted = append(wanted, report.Wanted{Type: audit.PolicyPublished, Is: func(p audit.Payload) bool { return p.PolicyVersion == d.Policy.Version }})
	}
	if d.ApprovalID != "" {
		return wanted
	}
	release := d.Releases[0]
	soonAfter := func(kind audit.Type, at time.Time) report.Wanted {
		return report.Wanted{
			Type: kind, Tool: release.Tool, From: at.Add(-lifecycle.Timeout), Until: at.Add(2 * lifecycle.Timeout),
			Is: func(p audit.Payload) bool { return p.ExecutionID == release.ExecutionID },
		}
	}
	wanted = append(wanted, soonAfter(releaseEvent(d.Status), release.ReleasedAt))
	if !release.ReportedAt.IsZero() {
		outcome := soonAfter(audit.OutcomeReported, release.ReportedAt)
		if release.ReportedBy == "" {
			// A deadline that passes is recorded only when it is noticed.
			outcome.Until = time.Time{}
		}
		wanted = append(wanted, outcome)
	}
	return wanted
}

// releaseEvent is the type of event that records a release in a file with this status.
func releaseEvent(status string) audit.Type {
	switch store.Basis(status) {
	case store.Allowed:
		return audit.CallAllowed
	case store.Observed:
		return audit.CallObserved
	default:
		return audit.Consumed
	}
}

// learnFrom takes from an event what the rows do not keep.
func (d *draft) learnFrom(kind audit.Type, p audit.Payload) {
	opens := slices.Contains(opening, kind)
	// A client can be renamed. The call has the name under which it was asked for, or last signed.
	if p.ApprovalID == d.ApprovalID && (opens || p.Assertion != nil) {
		d.shown.Content.Client = p.Client
	}
	// An allowed call that the first release stored may have no rule in its row.
	if opens && d.ApprovalID == "" {
		d.Policy.Rule = cmp.Or(d.Policy.Rule, p.Rule)
	}
}
