// Package evidence gathers what an auditor needs to know about one approval or execution into a signed file, and checks
// such a file. Whoever may see the approval or the execution may have its file.
package evidence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/internal/store"
)

const (
	format = "countersign evidence 1"
	// maxReleases bounds a file's size, and the runs of the chain that are checked for it.
	maxReleases = 50
)

// Service is safe for concurrent use.
type Service struct {
	// URL is the portal's public address.
	URL       string
	DB        *database.DB
	Lifecycle *lifecycle.Service
	Reviews   *review.Service
	Chain     *chain.Chain
	Reports   *report.Reports
}

// draft is a file that lacks its policy's text, its events and its signature.
type draft struct {
	client.EvidenceFile
	// shown has the call, and the digests that people get of it.
	shown         approval.ShownDigests
	rules, limits []string
	// maskText masks what an event quotes.
	maskText func(string) string
	// seesAll says that the caller may read the raw audit log, and withholding that an event's hashes have been left out.
	seesAll, withholding bool
}

// OfApproval makes an approval's file. One that the caller may not see is NotFound.
func (s *Service) OfApproval(ctx context.Context, caller identity.Caller, id string) (client.EvidenceFile, error) {
	return s.ofApproval(ctx, caller, id, "")
}

// OfExecution makes the file of one release. One that the caller may not see is NotFound.
func (s *Service) OfExecution(ctx context.Context, caller identity.Caller, id string) (client.EvidenceFile, error) {
	call, err := s.Reviews.Call(ctx, caller, id)
	e := call.Execution
	switch {
	case err != nil:
		return client.EvidenceFile{}, err
	case e == nil:
		return client.EvidenceFile{}, store.ErrNoExecution
	case e.ApprovalID != "":
		return s.ofApproval(ctx, caller, e.ApprovalID, e.ID)
	}
	request := call.Request
	request.Kind, request.Client = approval.Single, call.Client
	shown := approval.ShownDigests{Masked: e.KeyedHash != "" || request.HoldsMask(), Hashes: []string{e.ShownHash()}, Content: request.Content()}
	d := &draft{shown: shown, rules: []string{e.Rule}, maskText: mask.Text}
	d.EvidenceFile = client.EvidenceFile{
		ExecutionID: e.ID, ClientID: e.ClientID, Title: e.Tool, Status: string(call.Basis), OperationHash: e.ShownHash(),
		Masked: shown.Masked, Erased: request.Arguments == "",
		Policy:   client.EvidencePolicy{Version: e.PolicyVersion, Rule: e.Rule},
		Releases: []client.EvidenceRelease{releaseOf(e.Execution, "")},
	}
	return s.finish(ctx, caller, d)
}

// ofApproval keeps only one of the approval's releases, unless executionID is empty.
func (s *Service) ofApproval(ctx context.Context, caller identity.Caller, id, executionID string) (client.EvidenceFile, error) {
	var file client.EvidenceFile
	var filed *approval.Approval
	// A vote or a new policy that came between reading the approval and its events would look like tampering.
	for {
		a, err := s.Reviews.Get(ctx, caller, id)
		if err != nil {
			return client.EvidenceFile{}, err
		}
		if filed != nil && sameVotesAndPolicy(filed, a) {
			return file, nil
		}
		if file, err = s.fileOf(ctx, caller, a, executionID); err != nil {
			return client.EvidenceFile{}, err
		}
		filed = a
	}
}

func sameVotesAndPolicy(a, b *approval.Approval) bool {
	return a.Requirement.PolicyVersion == b.Requirement.PolicyVersion &&
		slices.EqualFunc(a.Decisions, b.Decisions, func(x, y approval.Decision) bool { return x.DecidedAt.Equal(y.DecidedAt) })
}

func (s *Service) fileOf(ctx context.Context, caller identity.Caller, a *approval.Approval, executionID string) (client.EvidenceFile, error) {
	required := a.Requirement
	d := &draft{shown: a.ShownDigests(), rules: required.Rules(), limits: required.LimitsOver(), EvidenceFile: client.EvidenceFile{
		ApprovalID: a.ID, ExecutionID: executionID, ClientID: a.ClientID, Title: required.Title, Status: string(a.Status), OperationHash: a.ShownHash(),
		Amends: a.Amends, AmendedTo: a.AmendedTo, RememberedFrom: a.RememberedFrom,
		Masked: a.KeyedHash != "" || a.HoldsMask(), Erased: a.ErasedAt != nil,
		Policy: client.EvidencePolicy{Version: required.PolicyVersion, Rule: required.Rule(), Requires: required.DescribeSeats()},
	}}
	if required.StepUp() {
		d.Policy.StepUp = string(policy.Passkey)
	}
	for _, decision := range a.Decisions {
		d.Decisions = append(d.Decisions, decisionOf(a, decision))
	}
	released := slices.DeleteFunc(a.Executions, func(e approval.Execution) bool { return executionID != "" && e.ID != executionID })
	d.MoreReleases = max(0, len(released)-maxReleases)
	if err := s.Lifecycle.Transact(ctx, func(tx *database.Tx) error { return d.read(tx, released[:len(released)-d.MoreReleases]) }); err != nil {
		return client.EvidenceFile{}, err
	}
	return s.finish(ctx, caller, d)
}

// read adds an approval's releases, and learns which values to mask.
func (d *draft) read(tx *database.Tx, released []approval.Execution) error {
	unmasked, err := store.Read(tx, d.ApprovalID)
	if err == nil {
		err = store.LoadMembers(tx, unmasked.Approval)
	}
	if err != nil {
		return err
	}
	d.maskText = unmasked.Approval.MaskText(unmasked.Approval.Requirement.Redact)
	var ofScope []string
	for _, e := range released {
		if d.shown.Content.Kind == approval.Scoped {
			ofScope = append(ofScope, e.ID)
		}
	}
	arguments, err := store.ArgumentsOf(tx, ofScope)
	for _, e := range released {
		d.Releases = append(d.Releases, releaseOf(e, arguments[e.ID]))
	}
	return err
}

func decisionOf(a *approval.Approval, d approval.Decision) client.EvidenceDecision {
	shown := client.EvidenceDecision{
		PersonID: d.PersonID, Name: d.Name, Email: d.Email, Decision: client.Choice(d.Choice), Stage: d.Stage + 1, Role: d.Role, RoleSource: d.RoleSource,
		Channel: string(d.Channel), PolicyVersion: d.PolicyVersion, Reason: d.Reason, Remember: d.Remember, DecidedAt: d.DecidedAt.UTC(),
	}
	if d.Choice == approval.Deny && a.AmendedTo != "" {
		shown.Decision = client.Amend
	}
	if d.Assertion != nil {
		shown.PasskeyID = d.Assertion.PasskeyID
	}
	return shown
}

func releaseOf(e approval.Execution, arguments action.JSON) client.EvidenceRelease {
	release := client.EvidenceRelease{
		ExecutionID: e.ID, ActionID: e.ActionID, Tool: e.Tool, OperationHash: e.ShownHash(), Masked: e.KeyedHash != "", PolicyVersion: e.PolicyVersion,
		ReleasedAt: e.ReleasedAt.UTC(), Outcome: client.ExecutionStatus(e.Status), Reference: e.Reference, Detail: e.Detail, ReportedBy: e.ReportedBy,
	}
	if arguments != "" {
		release.Arguments = []byte(arguments)
	}
	if e.ReportedAt != nil {
		release.ReportedAt = e.ReportedAt.UTC()
	}
	return release
}

func (s *Service) finish(ctx context.Context, caller identity.Caller, d *draft) (client.EvidenceFile, error) {
	d.seesAll = caller.SeesAll()
	madeAt, err := s.DB.Now(ctx)
	if err == nil && d.seesAll {
		err = s.addPolicy(ctx, d)
	}
	if err == nil {
		err = s.addEvents(ctx, d)
	}
	if err == nil {
		d.Call, err = json.Marshal(d.shown.Content)
	}
	if err != nil {
		return client.EvidenceFile{}, err
	}
	d.Format, d.Portal, d.MadeAt, d.PublicKey = format, s.URL, madeAt.UTC(), s.Chain.PublicKey().String()
	digest, err := digestOf(d.EvidenceFile)
	d.Signature = s.Chain.Sign(digest).String()
	return d.EvidenceFile, err
}

func (s *Service) addPolicy(ctx context.Context, d *draft) error {
	published, err := store.ReadPolicy(s.DB.Query(ctx), d.Policy.Version)
	if err != nil {
		return err
	}
	d.Policy.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(published.Source)))
	d.Policy.Text, err = policy.Excerpt([]byte(published.Source), d.rules, d.limits)
	return err
}

// Check is Verify with the portal's own key.
func (s *Service) Check(file client.EvidenceFile) (*Report, error) {
	return Verify(file, []chain.Key{s.Chain.PublicKey()})
}
