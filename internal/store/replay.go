package store

import (
	"context"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Judgeable is an approval with all that judging it again needs.
type Judgeable struct {
	*approval.Approval
	Deciders approval.Authorities
	Now      time.Time
	asked    bool
}

// PastCall is a call as it was made, masked.
type PastCall struct {
	approval.Request
	// ApprovalID is the request that the call opened, if it opened one.
	ApprovalID string
	// Asked says that its caller wanted a person whatever the policy says.
	Asked bool
	// Each of these says why the call cannot be judged as a new one.
	Erased, UnderScope, RefusedForHistory bool
}

// Scan reads up to Limit rows one at a time, since each may hold a megabyte, and stops when visit returns false. It locks
// nothing. It decrypts nothing either, except in VotedAs: a draft's conditions would tell its author what they read.
type Scan struct {
	DB           *database.DB
	Limit        int
	GroupsMaxAge time.Duration
}

const stillOpen = `a.status = $3 AND a.expires_at > (SELECT portal_now())`

// Requests visits the calls of the newest approvals, whatever became of them.
func (s Scan) Requests(ctx context.Context, visit func(PastCall) bool) error {
	return s.approvals(ctx, "true", false, func(a Judgeable) bool {
		return visit(PastCall{Request: a.Request, ApprovalID: a.ID, Asked: a.asked, Erased: a.ErasedAt != nil})
	})
}

// Open visits the approvals in an open status whose deadline has not passed, newest first.
func (s Scan) Open(ctx context.Context, status approval.Status, visit func(Judgeable) bool) error {
	return s.approvals(ctx, stillOpen, false, visit, string(status))
}

// VotedAs is Open for those with a vote by someone who held role. It decrypts them, and passes over what it cannot.
func (s Scan) VotedAs(ctx context.Context, status approval.Status, role string, visit func(Judgeable) bool) error {
	return s.approvals(ctx, stillOpen+` AND EXISTS (
		SELECT FROM decisions d, json_array_elements(d.grants) held WHERE d.approval_id = a.id AND held ->> 'role' = $4 OFFSET 0)`,
		true, visit, string(status), role)
}

// HasOlder reports whether there are more approvals, or more releases, than Limit.
func (s Scan) HasOlder(ctx context.Context) (older bool, err error) {
	err = s.DB.Pool().QueryRow(ctx, `SELECT EXISTS (SELECT FROM approvals OFFSET $1) OR EXISTS (SELECT FROM executions OFFSET $1)`, s.Limit).Scan(&older)
	return older, err
}

func (s Scan) approvals(ctx context.Context, condition string, unmask bool, visit func(Judgeable) bool, args ...any) error {
	ctx, cancel := context.WithCancel(ctx)
	rows, _ := s.DB.Pool().Query(ctx, `SELECT `+approvalColumns+`, portal_now(), a.asked,
			(SELECT jsonb_object_agg(person_id, authority_of(person_id, $2)) FROM decisions WHERE approval_id = a.id AND a.settled_at IS NULL),
			(SELECT json_agg(ARRAY[m.action_id, m.status, m.tool, m.tool_version, m.arguments, m.preconditions, m.operation_hash,
					encode(coalesce(m.encrypted, ''), 'hex')] ORDER BY m.position)
				FROM batch_members m WHERE m.approval_id = a.id)
		FROM approvals a WHERE `+condition+` ORDER BY a.number DESC LIMIT $1`, append([]any{s.Limit, s.GroupsMaxAge}, args...)...)
	defer rows.Close()
	defer cancel() // Otherwise a visit that ends early would still wait for every row.
	for rows.Next() {
		var (
			row     approvalRow
			found   Judgeable
			members [][8]string
		)
		if err := rows.Scan(row.fields(&found.Now, &found.asked, fromJSON(&found.Deciders), fromJSON(&members))...); err != nil {
			return fmt.Errorf("read approvals to judge again: %w", err)
		}
		stored := make([]storedMember, len(members))
		for i, m := range members {
			stored[i].Member = approval.Member{ActionID: m[0], Status: approval.MemberStatus(m[1]), Call: approval.Call{
				Tool: m[2], ToolVersion: m[3], Arguments: action.JSON(m[4]), Preconditions: action.JSON(m[5]), Hash: m[6],
			}}
			if unmask {
				stored[i].encrypted, _ = hex.DecodeString(m[7]) // The database has just encoded it.
			}
		}
		if !unmask {
			row.encrypted = nil
		}
		found.Approval = row.approval(s.DB.DataKeys())
		decryptMembers(s.DB.DataKeys(), found.Approval, stored)
		if !found.Unreadable && !visit(found) {
			break
		}
	}
	return rows.Err()
}

// Releases visits those of the newest releases that had no request of their own: a rule or a scope let them through.
func (s Scan) Releases(ctx context.Context, visit func(PastCall) bool) error {
	rows, _ := s.DB.Pool().Query(ctx, `SELECT c.name, e.client_profile, e.on_behalf_of, e.run_id, e.operation_key, e.reason_code,
			e.tool, e.tool_version, e.arguments, e.preconditions, e.erased, e.approval_id IS NOT NULL
		FROM (SELECT * FROM executions ORDER BY released_at DESC LIMIT $1) e JOIN clients c ON c.id = e.client_id
		WHERE e.approval_id IS NULL OR e.arguments <> ''`, s.Limit)
	defer rows.Close()
	for rows.Next() {
		c := PastCall{Request: approval.Request{Kind: approval.Single}}
		if err := rows.Scan(&c.Client, &c.ClientProfile, &c.OnBehalfOf, &c.RunID, &c.OperationKey, &c.ReasonCode,
			&c.Tool, &c.ToolVersion, &c.Arguments, &c.Preconditions, &c.Erased, &c.UnderScope); err != nil {
			return fmt.Errorf("read allowed calls: %w", err)
		}
		if !visit(c) {
			break
		}
	}
	return rows.Err()
}

// Refusals visits the newest refused calls.
func (s Scan) Refusals(ctx context.Context, visit func(PastCall) bool) error {
	query := s.DB.Query(ctx)
	rows, err := query.Model(&RefusedCall{}).Omit("encrypted").Order("refused_at DESC").Limit(s.Limit).Rows()
	if err != nil {
		return fmt.Errorf("read refused calls: %w", err)
	}
	defer func() { _ = rows.Close() }() // Err has said all that Close could.
	for rows.Next() {
		var row RefusedCall
		if err := query.ScanRows(rows, &row); err != nil {
			return fmt.Errorf("read refused calls: %w", err)
		}
		request, err := row.Request()
		if err != nil {
			return err
		}
		if !visit(PastCall{Request: request, Asked: row.Asked, RefusedForHistory: !row.ByPolicy}) {
			break
		}
	}
	return rows.Err()
}
