package store

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/policy"
)

// PastCall is a call as it was made, masked.
type PastCall struct {
	approval.Request
	At time.Time
	// ApprovalID is the request that the call opened, if it opened one.
	ApprovalID string
	// Asked says that its caller wanted a person whatever the policy says.
	Asked bool
	// Released is the part of it that counted toward limits, or nil. NotSubmitted says that it gave its amount back.
	Released     *approval.Request
	NotSubmitted bool
	// DeniedAt is when people denied it. It is nil if that has been lifted.
	DeniedAt *time.Time
	// Each of these says why the call cannot be judged as a new one.
	Erased, UnderScope, RefusedForHistory bool
}

// Scan reads what a forecast judges: up to Limit rows, a few at a time since each may hold a megabyte. It stops when
// visit returns false. It locks nothing. It decrypts nothing either, except in VotedAs, because a draft's conditions
// would tell its author what they read.
type Scan struct {
	DB           *database.DB
	Limit        int
	GroupsMaxAge time.Duration
}

const scanChunk = 25

// Requests visits the calls of the newest approvals, whatever became of them. No rule bears on an admin's change.
func (s Scan) Requests(ctx context.Context, visit func(PastCall) bool) error {
	return s.approvals(ctx, s.DB.Query(ctx).Where("a.client_id <> ?", approval.ChangeClientID), false, func(a *approval.Approval, asked bool, released []string) bool {
		call := PastCall{Request: a.Request, At: a.RequestedAt, ApprovalID: a.ID, Asked: asked, Erased: a.ErasedAt != nil}
		if a.DeniedUntil != nil {
			call.DeniedAt = a.DecidedAt
		}
		if len(released) > 0 {
			call.Released = new(a.Request)
			call.Released.Members = slices.DeleteFunc(slices.Clone(a.Members), func(m approval.Member) bool { return !slices.Contains(released, m.ActionID) })
		}
		return visit(call)
	})
}

// Open visits the approvals in an open status whose deadline has not passed, newest first. Each has its members,
// its Deciders and its ReadAt, which is all that judging it again needs.
func (s Scan) Open(ctx context.Context, status approval.Status, visit func(*approval.Approval) bool) error {
	return s.approvals(ctx, s.inTime(ctx, status), false, func(a *approval.Approval, _ bool, _ []string) bool { return visit(a) })
}

// VotedAs is Open for those with a vote by someone who held role. It decrypts them, and passes over what it cannot.
func (s Scan) VotedAs(ctx context.Context, status approval.Status, role string, visit func(*approval.Approval) bool) error {
	voted := s.inTime(ctx, status).Where(`EXISTS (
		SELECT FROM decisions d, json_array_elements(d.grants) held WHERE d.approval_id = a.id AND held ->> 'role' = ? OFFSET 0)`, role)
	return s.approvals(ctx, voted, true, func(a *approval.Approval, _ bool, _ []string) bool { return visit(a) })
}

func (s Scan) inTime(ctx context.Context, status approval.Status) *gorm.DB {
	return s.DB.Query(ctx).Where("a.status = ? AND a.expires_at > (SELECT portal_now())", status)
}

// HasOlder reports whether there are more approvals, or more releases, than Limit.
func (s Scan) HasOlder(ctx context.Context) (older bool, err error) {
	err = s.DB.Query(ctx).Raw(`SELECT EXISTS (SELECT FROM approvals OFFSET ?) OR EXISTS (SELECT FROM executions OFFSET ?)`, s.Limit, s.Limit).
		Scan(&older).Error
	return older, err
}

// approvals visits, newest first, those of "approvals a" that query selects. released has the action ID of each
// release of a call or a batch that did not give its amount back.
func (s Scan) approvals(ctx context.Context, query *gorm.DB, unmask bool, visit func(a *approval.Approval, asked bool, released []string) bool) error {
	query = query.Table("approvals a").Select(approvalColumns+`, (SELECT jsonb_object_agg(person_id, authority_of(person_id, ?))
		FROM decisions WHERE approval_id = a.id AND a.settled_at IS NULL) AS deciders,
		(SELECT json_agg(action_id) FROM executions WHERE approval_id = a.id AND a.kind <> 'scope' AND (status <> 'not_submitted' OR receipt_stands)) AS released`, s.GroupsMaxAge).
		Order("a.number DESC").Session(&gorm.Session{})
	before := int64(math.MaxInt64)
	for left := s.Limit; left > 0; left -= scanChunk {
		var chunk []struct {
			Row      approvalRow `gorm:"embedded"`
			Deciders jsonColumn[approval.Authorities]
			Released jsonColumn[[]string]
		}
		if err := query.Where("a.number < ?", before).Limit(min(left, scanChunk)).Find(&chunk).Error; err != nil || len(chunk) == 0 {
			return err
		}
		for _, found := range chunk {
			members := s.DB.Query(ctx)
			if !unmask {
				found.Row.Encrypted, members = nil, members.Omit("encrypted")
			}
			a := found.Row.approval(s.DB.DataKeys())
			a.Deciders, before = found.Deciders.V, a.Number
			if err := loadMembers(members, s.DB.DataKeys(), a); err != nil || !a.Unreadable && !visit(a, found.Row.Asked, found.Released.V) {
				return err
			}
		}
	}
	return nil
}

// Releases visits those of the newest releases that had no request of their own: a rule or a scope let them through.
func (s Scan) Releases(ctx context.Context, visit func(PastCall) bool) error {
	newest := s.DB.Query(ctx).Table("executions e").Select(executionColumns).Order("released_at DESC").Limit(s.Limit)
	query := s.DB.Query(ctx).Table("(?) e", newest).Joins("JOIN clients c ON c.id = e.client_id").
		Select("e.*, c.name AS client").Where("e.approval_id IS NULL OR e.arguments <> ''")
	return eachRow(query, func(found executionOfClient) (bool, error) {
		call := PastCall{Request: *found.Row.request(), At: found.Row.ReleasedAt, Erased: found.Row.Erased, UnderScope: found.Row.ApprovalID != nil}
		call.Client, call.NotSubmitted = found.Client, found.Row.execution().GaveBack()
		if !call.NotSubmitted {
			call.Released = new(call.Request)
		}
		return visit(call), nil
	})
}

// Refusals visits the newest refused calls.
func (s Scan) Refusals(ctx context.Context, visit func(PastCall) bool) error {
	query := s.DB.Query(ctx).Model(&RefusedCall{}).Omit("encrypted").Order("refused_at DESC").Limit(s.Limit)
	return eachRow(query, func(row RefusedCall) (bool, error) {
		request, err := row.Request()
		return err == nil && visit(PastCall{Request: request, At: row.RefusedAt, Asked: row.Asked, RefusedForHistory: !row.ByPolicy}), err
	})
}

// HasTotals reports whether a limit has totals that were used within its window.
func (s Scan) HasTotals(ctx context.Context, limit *policy.Limit) (bool, error) {
	var found []string
	err := s.DB.Query(ctx).Model(&limitTotalRow{}).Where("limit_id = ? AND used_at > portal_now() - ?::interval", limit.ID, limit.Per+usedAtLag).
		Limit(1).Pluck("id", &found).Error
	return len(found) > 0, err
}

// eachRow visits a query's rows as they arrive, until visit returns false.
func eachRow[Row any](query *gorm.DB, visit func(Row) (bool, error)) error {
	ctx, cancel := context.WithCancel(query.Statement.Context)
	rows, err := query.WithContext(ctx).Rows()
	if err != nil {
		cancel()
		return fmt.Errorf("read past calls: %w", err)
	}
	defer func() {
		cancel()         // Otherwise a visit that ends early would still wait for every row.
		_ = rows.Close() // Err has said all that Close could.
	}()
	for rows.Next() {
		var row Row
		if err := query.Session(&gorm.Session{NewDB: true}).ScanRows(rows, &row); err != nil {
			return fmt.Errorf("read past calls: %w", err)
		}
		if more, err := visit(row); !more {
			return err
		}
	}
	return rows.Err()
}
