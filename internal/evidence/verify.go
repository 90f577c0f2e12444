package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/platform/lazy"
)

// longNumber matches what the first release stored as it was written, and a migration has since given one spelling.
var longNumber = lazy.Regexp(`[:,[]-?([0-9.]{16}|[0-9.]+e[-+]?[0-9]{3})`)

// Result is how a check came out.
type Result string

// The results. A check is Skipped where the file cannot hold what it needs.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Skipped Result = "not checked"
)

// Check is one thing that was checked. Detail is a sentence, and may quote the file.
type Check struct {
	Name   string
	Result Result
	Detail string
}

// Event is one of a file's events, read.
type Event struct {
	chain.Link
	audit.Payload
	// AddedIn is, for a vote whose passkey's signature holds, the event that added the passkey.
	AddedIn int64
}

// Report is a file, read and checked.
type Report struct {
	File    client.EvidenceFile
	Content approval.Content
	Events  []Event
	Checks  []Check
}

// Holds reports whether no check failed.
func (r *Report) Holds() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == Failed })
}

// Pins are the places of the file's events in the chain, which an export of the audit log must have too.
func (r *Report) Pins() (pins []chain.Pin) {
	for _, e := range r.Events {
		pins = append(pins, chain.Pin{Seq: e.Seq, Hash: e.Hash})
	}
	return pins
}

// Verify checks a file with nothing but the portal's public keys. Its error is for a file that cannot be read.
func Verify(file client.EvidenceFile, keys []chain.Key) (*Report, error) {
	r := &Report{File: file, Events: make([]Event, len(file.Events))}
	err := json.Unmarshal(file.Call, &r.Content)
	for i := 0; i < len(file.Events) && err == nil; i++ {
		e := &r.Events[i]
		err = cmp.Or(e.Previous.UnmarshalText([]byte(file.Events[i].PreviousHash)), json.Unmarshal(file.Events[i].Event, &e.Entry))
		err = cmp.Or(err, json.Unmarshal(e.Entry.Payload, &e.Payload))
	}
	if err != nil {
		return nil, fmt.Errorf("read the evidence file: %w", err)
	}
	r.add("Signature", func() (Result, string) { return r.checkSignature(keys) })
	r.add("Audit chain", r.checkChain)
	r.add("Passkeys", r.checkPasskeys)
	r.add("Call", r.checkCall)
	r.add("Policy", r.checkPolicy)
	r.add("Decisions", r.checkDecisions)
	r.add("Releases", r.checkReleases)
	return r, nil
}

func (r *Report) add(name string, check func() (Result, string)) {
	result, detail := check()
	r.Checks = append(r.Checks, Check{name, result, detail})
}

// last returns the newest event that matches, or nil.
func (r *Report) last(matches func(*Event) bool) *Event {
	for i := range slices.Backward(r.Events) {
		if matches(&r.Events[i]) {
			return &r.Events[i]
		}
	}
	return nil
}

func (e *Event) is(kinds ...audit.Type) bool { return slices.Contains(kinds, audit.Type(e.Type)) }

// isOwn reports whether an event is about the file's approval, or else about its execution.
func (r *Report) isOwn(e *Event) bool {
	return e.Payload.ApprovalID == r.File.ApprovalID && (r.File.ApprovalID != "" || e.ExecutionID == r.File.ExecutionID)
}

func (r *Report) checkSignature(keys []chain.Key) (Result, string) {
	var signature chain.Hex
	digest, err := digestOf(r.File)
	if cmp.Or(err, signature.UnmarshalText([]byte(r.File.Signature))) != nil || !chain.SignedBy(keys, digest, signature) {
		return Failed, "The file was changed after it was made, or was not signed with the key that was given."
	}
	return Passed, "The portal's audit key signed all of this."
}

func (r *Report) checkChain() (Result, string) {
	if r.File.ChainBroken != "" {
		return Failed, "The portal found that " + r.File.ChainBroken + "."
	}
	for i, e := range r.Events {
		if !r.File.Events[i].Masked && !e.Holds() {
			return Failed, fmt.Sprintf("Event %d does not match its hash.", e.Seq)
		}
	}
	if r.last(r.isOwn) == nil {
		return Failed, "No event records this."
	}
	return Passed, "Each event has its place in the chain, under a checkpoint that the portal checked."
}

func (r *Report) checkPasskeys() (Result, string) {
	var auditor passkey.Auditor
	for i := range r.Events {
		vote, err := auditor.Read(&r.Events[i].Entry)
		if damage, isBreak := errors.AsType[*chain.Break](err); isBreak {
			return Failed, "The " + damage.Why + "."
		} else if vote != nil {
			r.Events[i].AddedIn = vote.AddedIn
		}
	}
	if auditor.Signed == 0 {
		return Skipped, "No passkey signed a vote."
	}
	return Passed, "Each signature was made for its vote, by a passkey that the voter had added, after the device had verified them."
}

func (r *Report) checkCall() (Result, string) {
	if r.File.Erased {
		return Skipped, "Retention has erased the arguments. The hash remains."
	}
	contentHash, err := r.Content.Hash()
	if err != nil {
		return Failed, err.Error()
	}
	if signed := r.last(func(e *Event) bool { return r.isOwn(e) && e.AddedIn != 0 }); signed != nil {
		return r.checkSignedCall(signed, contentHash)
	}
	if r.File.Masked || r.Content.Kind != approval.Single {
		return Skipped, "Only a passkey's signature covers a masked call, a batch or a scope in a form that can be checked here."
	}
	arguments, err := action.Canonical(r.Content.Arguments)
	hash := action.OperationHash(r.Content.ClientProfile, r.Content.Tool, arguments)
	switch {
	case err == nil && hash == r.File.OperationHash && r.last(func(e *Event) bool { return r.isOwn(e) && e.OperationHash == hash }) != nil:
		return Passed, "The tool and the arguments give the hash that the events record."
	case longNumber().MatchString(string(arguments)):
		return Skipped, "The events have another hash, as they do if an upgrade has respelled a long number in the arguments."
	default:
		return Failed, "The tool and the arguments are not those that the events record."
	}
}

func (r *Report) checkSignedCall(signed *Event, contentHash string) (Result, string) {
	statement := signed.Assertion.Statement
	if statement.ApprovalID != r.File.ApprovalID {
		statement.ContentHash = statement.AmendedContentHash
	}
	switch rerouted := r.last(func(e *Event) bool { return e.is(audit.Rerouted) && e.Seq > signed.Seq }); {
	case statement.ContentHash == contentHash:
		return Passed, fmt.Sprintf("This is the very call, as masked, that the passkey signed in event %d.", signed.Seq)
	case r.File.Masked && rerouted != nil:
		return Skipped, "It differs from what the passkey signed, as it does when a later policy masks more of it."
	default:
		return Failed, fmt.Sprintf("This is not the call that the passkey signed in event %d.", signed.Seq)
	}
}

func (r *Report) checkPolicy() (Result, string) {
	p := r.File.Policy
	switch published := r.last(func(e *Event) bool { return e.is(audit.PolicyPublished) && e.PolicyVersion == p.Version }); {
	case p.SHA256 == "":
		return Skipped, "Only admins and auditors get the policy's text."
	case published == nil && p.Version == 1:
		return Skipped, "Version 1 comes with the installation, and no event records it."
	case published == nil || published.Details["sha256"] != p.SHA256:
		return Failed, fmt.Sprintf("No event records the publication of this text as version %d.", p.Version)
	default:
		return Passed, fmt.Sprintf("The rule is from the policy that was published in event %d.", published.Seq)
	}
}

// VoteOf finds the event that records a decision, or returns nil.
func (r *Report) VoteOf(d client.EvidenceDecision) *Event {
	return r.last(func(e *Event) bool {
		return e.is(audit.Decided, audit.Overridden) && e.Actor.ID == d.PersonID && e.Decision == string(d.Decision) && e.Channel == d.Channel &&
			e.Payload.ApprovalID == cmp.Or(r.File.RememberedFrom, r.File.ApprovalID) &&
			(d.PasskeyID == "" || e.Assertion != nil && e.Assertion.PasskeyID == d.PasskeyID)
	})
}

func (r *Report) checkDecisions() (Result, string) {
	if r.File.ApprovalID == "" {
		return Skipped, "Nobody was asked."
	}
	granted := r.last(func(e *Event) bool { return e.is(audit.Granted) })
	for _, d := range r.File.Decisions {
		who, vote := cmp.Or(d.Email, d.Name), r.VoteOf(d)
		if vote == nil || vote.Actor.Name != who {
			return Failed, "No event records the decision of " + who + "."
		}
		// Until a request is granted, a later vote can move an earlier one to another of its voter's roles.
		if moved := vote.Role != d.Role; moved && granted != nil && granted.Details[who] != d.Role || !moved && vote.RoleSource != d.RoleSource {
			return Failed, "The events record another role for " + who + ", or another source of it."
		}
	}
	if r.last(func(e *Event) bool { return r.isOwn(e) && e.Status == r.File.Status }) == nil {
		return Failed, "No event records that the request is " + r.File.Status + "."
	}
	return Passed, "Events record each decision, and the request's status."
}

func (r *Report) checkReleases() (Result, string) {
	if len(r.File.Releases) == 0 {
		return Skipped, "Nothing was released."
	}
	for _, release := range r.File.Releases {
		released := r.last(func(e *Event) bool { return e.is(releaseEvent(r.File.Status)) && e.ExecutionID == release.ExecutionID })
		reported := r.last(func(e *Event) bool {
			return e.is(audit.OutcomeReported) && e.ExecutionID == release.ExecutionID && e.Status == string(release.Outcome)
		})
		if released == nil || released.Payload.Tool != release.Tool || reported == nil && release.Outcome != client.Unreported {
			return Failed, "No event records the release " + release.ExecutionID + ", or its outcome."
		}
	}
	return Passed, "Events record each release, and the outcome that was reported."
}
