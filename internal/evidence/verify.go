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
	// Masked and Withheld are as in the file. Either keeps the event's hash from being checked.
	Masked, Withheld bool
}

// SignatureWithheld reports whether the event is a signed vote whose signature the file leaves out.
func (e *Event) SignatureWithheld() bool {
	return e.Withheld && e.Assertion != nil && e.Assertion.Signature == ""
}

// Report is a file, read and checked.
type Report struct {
	File    client.EvidenceFile
	Content approval.Content
	Events  []Event
	Checks  []Check
	// run is the file's checkpoint, if it has one.
	run *chain.Run
}

// Holds reports whether no check failed.
func (r *Report) Holds() bool {
	return !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == Failed })
}

// Verify checks a file with nothing but the portal's public keys. Its error is for a file that cannot be read.
func Verify(file client.EvidenceFile, keys []chain.Key) (*Report, error) {
	r := &Report{File: file, Events: make([]Event, len(file.Events))}
	err := json.Unmarshal(file.Call, &r.Content)
	for i := 0; i < len(file.Events) && err == nil; i++ {
		e := &r.Events[i]
		e.Masked, e.Withheld = file.Events[i].Masked, file.Events[i].Withheld
		err = cmp.Or(e.Previous.UnmarshalText([]byte(file.Events[i].PreviousHash)), json.Unmarshal(file.Events[i].Event, &e.Entry))
		err = cmp.Or(err, json.Unmarshal(e.Entry.Payload, &e.Payload))
	}
	if c := file.Checkpoint; c != nil {
		r.run = &chain.Run{First: c.FirstSeq, Last: chain.Pin{Seq: c.Seq}}
		err = cmp.Or(err, r.run.Last.Hash.UnmarshalText([]byte(c.Hash)), json.Unmarshal(c.Signed, &r.run.Checkpoint))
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
	return e.ApprovalID == r.File.ApprovalID && (r.File.ApprovalID != "" || e.ExecutionID == r.File.ExecutionID)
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
	var unchecked []int64
	for _, e := range r.Events {
		if e.Masked || e.Withheld {
			unchecked = append(unchecked, e.Seq)
		} else if !e.Holds() {
			return Failed, fmt.Sprintf("Event %d does not match its hash.", e.Seq)
		}
	}
	if r.last(r.isOwn) == nil {
		return Failed, "No event records this."
	}
	if r.run != nil && !covers(*r.run, &r.Events[len(r.Events)-1]) {
		return Failed, "The checkpoint's signature does not hold, or does not cover the last event."
	}
	if len(unchecked) > 0 {
		return Skipped, fmt.Sprintf("Masking keeps events %v from being checked against their hashes. Only an export can confirm them.", unchecked)
	}
	return Passed, "Each event has its place in the chain, under a checkpoint that the portal checked."
}

func covers(run chain.Run, e *Event) bool {
	return run.Holds() && run.First <= e.Seq && (e.Seq < run.Last.Seq || e.Seq == run.Last.Seq && slices.Equal(e.Hash, run.Last.Hash))
}

func (r *Report) checkPasskeys() (Result, string) {
	var auditor passkey.Auditor
	for i := range r.Events {
		if r.Events[i].SignatureWithheld() {
			continue
		}
		vote, err := auditor.Read(&r.Events[i].Entry)
		if damage, isBreak := errors.AsType[*chain.Break](err); isBreak {
			return Failed, "The " + damage.Why + "."
		} else if vote != nil {
			r.Events[i].AddedIn = vote.AddedIn
		}
	}
	if r.last((*Event).SignatureWithheld) != nil {
		return Skipped, "A signature could confirm a guess at a masked value, so only admins and auditors get it."
	}
	if auditor.Signed == 0 {
		return Skipped, "No passkey signed a vote."
	}
	return Passed, "Each signature was made for its vote, by a passkey that the voter had added, after the device had verified them."
}

func (r *Report) checkCall() (Result, string) {
	if !r.originAgrees() {
		return Failed, "The events record another client, tool, person or run."
	}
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

// originAgrees compares who asked for what with the opening event.
func (r *Report) originAgrees() bool {
	c, e := r.Content, r.last(func(e *Event) bool { return r.isOwn(e) && e.is(opening...) })
	if e == nil || r.last(func(e *Event) bool { return r.isOwn(e) && e.Client == c.Client }) == nil {
		return false
	}
	// The first release recorded an address as it was typed, and a migration has since tidied the rows.
	bare, _ := approval.BareAddress(e.OnBehalfOf)
	return (r.File.ClientID == "" || r.File.ClientID == e.ClientID) && c.ClientProfile == e.ClientProfile &&
		c.Tool == e.Tool && (c.OnBehalfOf == e.OnBehalfOf || c.OnBehalfOf == bare) && c.RunID == e.RunID
}

func (r *Report) checkSignedCall(signed *Event, contentHash string) (Result, string) {
	switch rerouted := r.last(func(e *Event) bool { return e.is(audit.Rerouted) && e.Seq > signed.Seq }); {
	case signedContentHash(signed.Assertion.Statement, r.File.ApprovalID) == contentHash:
		return Passed, fmt.Sprintf("This is the very call, as masked, that the passkey signed in event %d.", signed.Seq)
	case r.File.Masked && rerouted != nil:
		return Skipped, "It differs from what the passkey signed, as it does when a later policy masks more of it."
	default:
		return Failed, fmt.Sprintf("This is not the call that the passkey signed in event %d.", signed.Seq)
	}
}

// signedContentHash is the digest of an approval's content in a vote on it, or in the amendment that made it.
func signedContentHash(s approval.Statement, approvalID string) string {
	if s.ApprovalID != approvalID {
		return s.AmendedContentHash
	}
	return s.ContentHash
}
