package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/action/mask"
)

// Effect is what a rule does with the calls that it matches.
type Effect string

// The effects.
const (
	Allow           Effect = "allow"
	Deny            Effect = "deny"
	RequireApproval Effect = "require_approval"
)

// Risk ranks calls for approvers, and bounds scopes.
type Risk string

// The risks, in rising order.
const (
	Low      Risk = "low"
	Medium   Risk = "medium"
	High     Risk = "high"
	Critical Risk = "critical"
)

var risks = []Risk{Low, Medium, High, Critical}

// Valid reports whether r is one of the four risks.
func (r Risk) Valid() bool { return slices.Contains(risks, r) }

// Exceeds reports whether r is higher than o. Every risk exceeds a bound that is not valid.
func (r Risk) Exceeds(o Risk) bool { return slices.Index(risks, r) > slices.Index(risks, o) }

// AuthorityMode says when approvers must hold their roles.
type AuthorityMode string

// The authority modes.
const (
	ResumeTime   AuthorityMode = "resume_time"
	DecisionTime AuthorityMode = "decision_time"
)

// Channel is a place where a person can decide.
type Channel string

// The channels.
const (
	Web   Channel = "web"
	Slack Channel = "slack"
	API   Channel = "api"
)

// RequesterRole is held only by the person on whose behalf a call is made.
const RequesterRole = "requester"

// NormalRole is the one spelling under which a role is stored and compared.
func NormalRole(role string) string { return strings.ToLower(strings.TrimSpace(role)) }

// Seat asks for Count different people who hold Role.
type Seat struct {
	Role  string `json:"role"`
	Count int    `json:"count"`
}

// Rule is one entry of a policy, with its defaults filled in. It is shared between goroutines: do not change it.
type Rule struct {
	Name string
	Line int // where it starts in the source; 0 for a default that was left out

	Matcher

	Effect Effect
	// Require is the seats of the first stage, and LaterStages those of the stages that follow it.
	Require              []Seat
	LaterStages          [][]Seat
	Escalate             Escalation
	ReasonCode           string
	Risk                 Risk
	DecideWithin         time.Duration // 0 if unset, like the next two
	UseWithin            time.Duration
	ReportWithin         time.Duration
	DenyFor              time.Duration
	Authority            AuthorityMode
	RequirePreconditions []string
	Channels             []Channel
	// ListsAPI says that the rule names the channel API itself, where others have it by default.
	ListsAPI     bool
	StepUp       StepUp
	Redact       []string
	SlackChannel string
	OverrideRole string
	AllowScope   bool
	// Audience names the target for which releases get a receipt. Without one they get none.
	Audience string
	// Editable is the JSON pointers that an approver may change. Remember is nil unless the rule offers it.
	Editable []string
	Remember *Remember

	stepUpLine     int
	title, subject *expression
	asking         *Rule
}

// Call is what rules can see of a tool call.
type Call struct {
	Client, ClientProfile, Tool, ToolVersion, OnBehalfOf, RunID, ReasonCode string
	Arguments, Preconditions                                                action.JSON
	// OfAdmin marks an admin's change, to which only Policy.Changes applies.
	OfAdmin bool
	// Now is when the call is judged.
	Now time.Time
	// Budget is shared by all the work on one request. If it is nil, the call has a full budget of its own.
	Budget *Budget
}

func (c Call) budget() *Budget {
	if c.Budget == nil {
		return &Budget{}
	}
	return c.Budget
}

const maxTitleLength = 300

// Title is the rule's one-line description of a call, or the tool's name if there is no title or it fails.
// It holds the agent's text, so it needs the same escaping as any argument.
func (r *Rule) Title(call Call) string {
	title := call.Tool
	if r.title != nil {
		call.Arguments, call.Preconditions = mask.JSON(call.Arguments.Mask(r.Redact)), mask.JSON(call.Preconditions.Mask(r.Redact))
		if text := r.title.text(&evaluation{call: call, budget: call.budget()}); text != "" {
			title = text
		}
	}
	return Shorten(title, maxTitleLength)
}

// Shorten cuts text to at most limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	count, cut := 0, 0
	for at := range text {
		if count++; count > limit {
			return text[:cut] + "…"
		}
		cut = at
	}
	return text
}

func (r *Rule) listChannels(channels []Channel) {
	r.Channels, r.ListsAPI = channels, slices.Contains(channels, API)
}
