package store

import (
	"slices"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
)

// decisionRow is one person's vote on an approval.
type decisionRow struct {
	ApprovalID    string          `gorm:"primaryKey"`
	PersonID      string          `gorm:"primaryKey"`
	Verdict       approval.Choice `gorm:"primaryKey"`
	Name          string
	Email         string
	Role          string
	RoleSource    string
	Grants        jsonColumn[[]approval.HeldRole]
	Stage         int
	WaitedNs      int64
	PolicyVersion int
	Channel       policy.Channel
	OperationHash string
	Reason        string
	Remember      bool
	Assertion     jsonColumn[*approval.Assertion]
	DecidedAt     time.Time
}

func (decisionRow) TableName() string { return "decisions" }

func decisionRowsOf(a *approval.Approval) (rows []decisionRow) {
	for _, d := range a.Decisions {
		rows = append(rows, decisionRow{
			ApprovalID: a.ID, PersonID: d.PersonID, Verdict: d.Choice, Name: d.Name, Email: d.Email,
			Role: d.Role, RoleSource: d.RoleSource, Grants: asJSON(d.HeldRoles), Stage: d.Stage, WaitedNs: int64(d.Waited), PolicyVersion: d.PolicyVersion,
			Channel: d.Channel, OperationHash: d.OperationHash, Reason: d.Reason, Remember: d.Remember, DecidedAt: d.DecidedAt,
			Assertion: asJSON(d.Assertion),
		})
	}
	return rows
}

// decisionsOf returns the approving decisions by time, and then the denial or override, which ended the voting.
func decisionsOf(rows []decisionRow) (decisions []approval.Decision) {
	for _, r := range rows {
		decisions = append(decisions, approval.Decision{
			PersonID: r.PersonID, Choice: r.Verdict, Name: r.Name, Email: r.Email,
			Role: r.Role, RoleSource: r.RoleSource, HeldRoles: r.Grants.V, Stage: r.Stage, Waited: time.Duration(r.WaitedNs), PolicyVersion: r.PolicyVersion,
			Channel: r.Channel, OperationHash: r.OperationHash, Reason: r.Reason, Remember: r.Remember, DecidedAt: r.DecidedAt,
			Assertion: r.Assertion.V,
		})
	}
	slices.SortFunc(decisions, func(a, b approval.Decision) int {
		switch {
		case a.Choice != approval.Approve:
			return 1
		case b.Choice != approval.Approve:
			return -1
		default:
			return a.DecidedAt.Compare(b.DecidedAt)
		}
	})
	return decisions
}
