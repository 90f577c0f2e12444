package approval

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/policy"
)

// StatementFormat names the layout of a Statement.
const StatementFormat = "countersign vote 1"

// Statement is all that a passkey signs about a vote. It goes into the audit log, so it holds only digests of the call,
// and none that would confirm a guess at a masked value. Its JSON is a stored format: see docs/passkeys.md.
type Statement struct {
	Format        string `json:"format"`
	Nonce         string `json:"nonce"`
	PersonID      string `json:"person_id"`
	ApprovalID    string `json:"approval_id"`
	Verdict       Choice `json:"verdict"`
	OperationHash string `json:"operation_hash"`
	ContentHash   string `json:"content_hash"`
	// An amendment's edits are signed as the hashes of the call that they make.
	AmendedOperationHash string `json:"amended_operation_hash,omitzero"`
	AmendedContentHash   string `json:"amended_content_hash,omitzero"`
	// Remember is the bounds in words, and RememberVersion the offer's version, if the voter chose to remember.
	Remember        string `json:"remember,omitzero"`
	RememberVersion string `json:"remember_version,omitzero"`
}

// StatementOf is what a passkey must sign for this vote, but for the nonce. amendment is nil unless the vote makes one,
// and must have its keyed hash. A batch must have its members.
func (a *Approval) StatementOf(vote Vote, voterID string, amendment *Approval) (s Statement, err error) {
	s = Statement{Format: StatementFormat, PersonID: voterID, ApprovalID: a.ID, Verdict: vote.Choice, OperationHash: a.ShownHash()}
	if offer := a.Requirement.Remember; vote.Remember && offer != nil {
		s.Remember, s.RememberVersion = offer.Bounds(a.Tool), offer.Version
	}
	if s.ContentHash, err = a.Masked().Content().Hash(); err == nil && amendment != nil {
		s.AmendedOperationHash = amendment.ShownHash()
		s.AmendedContentHash, err = amendment.Masked().Content().Hash()
	}
	return s, err
}

// Challenge is what the passkey is given to sign.
func (s Statement) Challenge() ([]byte, error) { return DigestJSON(s) }

// Content is what a request would let run. Its JSON is a stored format: see docs/passkeys.md.
type Content struct {
	Kind          Kind   `json:"kind"`
	Client        string `json:"client"`
	ClientProfile string `json:"client_profile"`
	OnBehalfOf    string `json:"on_behalf_of,omitzero"`
	RunID         string `json:"run_id,omitzero"`
	CallContent
	Members      []CallContent               `json:"members,omitempty"`
	Tools        []string                    `json:"tools,omitempty"`
	Targets      map[string][]jsontext.Value `json:"targets,omitempty"`
	MaxRisk      policy.Risk                 `json:"max_risk,omitzero"`
	MaxCount     int                         `json:"max_count,omitzero"`
	TotalPointer string                      `json:"total_pointer,omitzero"`
	MaxTotal     string                      `json:"max_total,omitzero"`
}

// CallContent is one call of a Content.
type CallContent struct {
	ActionID      string         `json:"action_id,omitzero"`
	Tool          string         `json:"tool,omitzero"`
	ToolVersion   string         `json:"tool_version,omitzero"`
	Arguments     jsontext.Value `json:"arguments,omitzero"`
	Preconditions jsontext.Value `json:"preconditions,omitzero"`
}

// Content masks nothing itself. A batch must have its members.
func (r *Request) Content() Content {
	c := Content{
		Kind: r.Kind, Client: r.Client, ClientProfile: r.ClientProfile, OnBehalfOf: r.OnBehalfOf, RunID: r.RunID,
		CallContent: contentOf("", r.Call), MaxCount: r.Caps.MaxCount,
	}
	for _, member := range r.Members {
		c.Members = append(c.Members, contentOf(member.ActionID, member.Call))
	}
	if total := r.Caps.MaxTotal; total != nil {
		c.TotalPointer, c.MaxTotal = total.Pointer, total.Value.String()
	}
	if r.Scope != nil {
		c.Tools, c.MaxRisk, c.Targets = r.Scope.Tools, r.Scope.MaxRisk, map[string][]jsontext.Value{}
		for pointer, values := range r.Scope.Targets {
			for _, value := range values {
				c.Targets[pointer] = append(c.Targets[pointer], valueOf(value))
			}
		}
	}
	return c
}

func contentOf(actionID string, call Call) CallContent {
	return CallContent{actionID, call.Tool, call.ToolVersion, valueOf(call.Arguments), valueOf(call.Preconditions)}
}

func valueOf(value action.JSON) jsontext.Value {
	if value == "" {
		return nil
	}
	return jsontext.Value(value)
}

// Hash is a statement's content hash.
func (c Content) Hash() (string, error) {
	sum, err := DigestJSON(c)
	return hex.EncodeToString(sum), err
}

// DigestJSON is the SHA-256 of a value in RFC 8785 form, except that numbers stay as they are written.
func DigestJSON[T any](value T) ([]byte, error) {
	text, err := json.Marshal(value)
	if err == nil {
		err = (*jsontext.Value)(&text).Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	}
	if err != nil {
		return nil, fmt.Errorf("digest %T: %w", value, err)
	}
	sum := sha256.Sum256(text)
	return sum[:], nil
}
