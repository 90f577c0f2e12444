package approval

import (
	"slices"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// ErrStepUpRequired refuses a vote that needs a passkey and has none.
var ErrStepUpRequired = problem.New(problem.StepUpRequired, "This decision takes your passkey, so it can be made only on the request's own page.")

// Assertion is a passkey's signature of a vote. Its JSON is a stored format: see docs/passkeys.md.
type Assertion struct {
	PasskeyID string    `json:"passkey_id"`
	Statement Statement `json:"statement"`
	// The rest is the device's answer, in base64url.
	AuthenticatorData string `json:"authenticator_data"`
	ClientDataJSON    string `json:"client_data_json"`
	Signature         string `json:"signature"`
}

// StepUp reports whether approving, amending and overriding take a passkey.
func (r Requirement) StepUp() bool {
	return slices.ContainsFunc(r.Quorums, func(q Quorum) bool { return q.StepUp != "" })
}

// CheckStepUp refuses a vote that needs a passkey and has none.
func (r Requirement) CheckStepUp(vote Vote) error {
	if vote.Choice != Deny && vote.Assertion == nil && r.StepUp() {
		return ErrStepUpRequired
	}
	return nil
}

// TrialVote stands for a vote that someone could cast through a channel. On the web they could sign it.
func TrialVote(choice Choice, channel policy.Channel) Vote {
	vote := Vote{Choice: choice, Channel: channel}
	if channel == policy.Web {
		vote.Assertion = &Assertion{}
	}
	return vote
}

// accepts reports whether a decision was made in a way that counts toward the quorum.
func (q Quorum) accepts(d *Decision) bool {
	return slices.Contains(q.Channels, d.Channel) && (q.StepUp == "" || d.Assertion != nil)
}

func (r Requirement) accepts(d *Decision) bool {
	return !slices.ContainsFunc(r.Quorums, func(q Quorum) bool { return !q.accepts(d) })
}

// describeMeans words how a decision must be made, as in "through web or slack".
func (q Quorum) describeMeans() string {
	if q.StepUp != "" {
		return "with a passkey"
	}
	return "through " + describeChannels(q.Channels)
}
