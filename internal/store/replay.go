package store

import (
	"context"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/database"
)

// Judgeable is an approval with all that judging it again needs. Nothing in it is masked.
type Judgeable struct {
	*approval.Approval
	Deciders approval.Authorities
	Now      time.Time
}

// Scan reads up to Limit rows one at a time, since each may hold a megabyte. It locks nothing, and passes over
// what cannot be decrypted.
type Scan struct {
	DB           *database.DB
	Limit        int
	GroupsMaxAge time.Duration
}

// Latest visits the newest approvals, whatever became of them short of erasure, until visit returns false.
func (s Scan) Latest(ctx context.Context, visit func(Judgeable) bool) error {
	// As a condition, this would search the whole of an erased history for more.
	return s.approvals(ctx, "true", func(a Judgeable) bool { return a.ErasedAt != nil || visit(a) })
}

// Open visits the approvals in an open status whose deadline has not passed, newest first.
func (s Scan) Open(ctx context.Context, status approval.Status, visit func(Judgeable) bool) error {
	return s.approvals(ctx, `a.status = $3 AND a.expires_at > (SELECT portal_now())`, visit, string(status))
}

// GrantedAs is Open for the grants with a vote by someone who held role.
func (s Scan) GrantedAs(ctx context.Context, role string, visit func(Judgeable) bool) error {
	return s.approvals(ctx, `a.status = 'granted' AND a.expires_at > (SELECT portal_now()) AND EXISTS (
		SELECT FROM decisions d, json_array_elements(d.grants) held WHERE d.approval_id = a.id AND held ->> 'role' = $3 OFFSET 0)`, visit, role)
}

func (s Scan) approvals(ctx context.Context, condition string, visit func(Judgeable) bool, args ...any) error {
	ctx, cancel := context.WithCancel(ctx)
	rows, _ := s.DB.Pool().Query(ctx, `SELECT `+approvalColumns+`, portal_now(),
			(SELECT json_object_agg(person_id, authority_of(person_id, $2)) FROM decisions WHERE approval_id = a.id AND a.settled_at IS NULL),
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
		if err := rows.Scan(row.fields(&found.Now, fromJSON(&found.Deciders), fromJSON(&members))...); err != nil {
			return fmt.Errorf("read approvals to judge again: %w", err)
		}
		stored := make([]storedMember, len(members))
		for i, m := range members {
			stored[i].Member = approval.Member{ActionID: m[0], Status: approval.MemberStatus(m[1]), Action: approval.Action{
				Tool: m[2], ToolVersion: m[3], Arguments: action.JSON(m[4]), Preconditions: action.JSON(m[5]), Hash: m[6],
			}}
			stored[i].encrypted, _ = hex.DecodeString(m[7]) // The database has just encoded it.
		}
		found.Approval = row.approval(s.DB.DataKeys())
		decryptMembers(s.DB.DataKeys(), found.Approval, stored)
		if !found.Unreadable && !visit(found) {
			break
		}
	}
	return rows.Err()
}

// Allowed visits the calls among the newest releases that a rule let through, until visit returns false.
func (s Scan) Allowed(ctx context.Context, visit func(approval.Request) bool) error {
	rows, _ := s.DB.Pool().Query(ctx, `SELECT c.name, e.client_profile, e.on_behalf_of, e.run_id, e.tool, e.tool_version,
			e.id::text, e.arguments, e.preconditions, e.encrypted
		FROM (SELECT * FROM executions ORDER BY released_at DESC LIMIT $1) e JOIN clients c ON c.id = e.client_id
		WHERE e.approval_id IS NULL AND NOT e.erased`, s.Limit)
	defer rows.Close()
	for rows.Next() {
		r, row := approval.Request{Kind: approval.Single}, executionRow{}
		if err := rows.Scan(&r.Client, &r.ClientProfile, &r.OnBehalfOf, &r.RunID, &row.call.Tool, &row.call.ToolVersion,
			&row.ID, &row.call.Arguments, &row.call.Preconditions, &row.encrypted); err != nil {
			return fmt.Errorf("read allowed calls: %w", err)
		}
		row.decrypt(s.DB.DataKeys())
		if r.Action = row.call; !row.unreadable && !visit(r) {
			break
		}
	}
	return rows.Err()
}
