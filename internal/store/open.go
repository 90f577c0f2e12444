package store

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

func liveGrants(query *gorm.DB) *gorm.DB {
	return query.Table("approvals").Where("status = 'granted' AND expires_at > (SELECT portal_now())")
}

// GrantIDs lists the granted approvals whose deadline has not passed, oldest first.
func GrantIDs(tx *database.Tx) (ids []string, err error) {
	err = tx.Query().Scopes(liveGrants).Order("number").Pluck("id", &ids).Error
	return ids, err
}

func liveApprovals(query *gorm.DB) *gorm.DB {
	return query.Table("approvals").Where("settled_at IS NULL AND expires_at > (SELECT portal_now())")
}

// VotedIDs lists the open approvals that have a vote and whose deadline has not passed, oldest first. With personIDs,
// the vote must be by one of them.
func VotedIDs(tx *database.Tx, personIDs ...string) ([]string, error) {
	return votedIDs(tx, tx.Query(), personIDs)
}

// PendingVotedIDs is VotedIDs without the grants.
func PendingVotedIDs(tx *database.Tx, personIDs ...string) ([]string, error) {
	return votedIDs(tx, tx.Query().Where("status = 'pending'"), personIDs)
}

func votedIDs(tx *database.Tx, among *gorm.DB, personIDs []string) (ids []string, err error) {
	votes := tx.Query().Table("decisions").Select("1").Where("approval_id = approvals.id")
	if len(personIDs) > 0 {
		votes = votes.Where("person_id IN ?", personIDs)
	}
	err = among.Scopes(liveApprovals).Where("EXISTS (? OFFSET 0)", votes).Order("number").Pluck("id", &ids).Error
	return ids, err
}

// UnroutedIDs is Unrouted inside a transaction, with no limit.
func UnroutedIDs(tx *database.Tx) (ids []string, err error) {
	err = tx.Query().Table("approvals").Where(awaitsRouting).Order("number").Pluck("id", &ids).Error
	return ids, err
}

// VoterDigests gives, for each person who has voted on an open approval, a text that changes when their authority does.
func VoterDigests(tx *database.Tx) (map[string]string, error) {
	var rows []struct{ PersonID, Digest string }
	// OFFSET 0 has the plan start from the open approvals, so that the length of the history does not matter.
	voters := tx.Query().Scopes(liveApprovals).Distinct("person_id").
		Joins(", LATERAL (SELECT person_id FROM decisions WHERE approval_id = approvals.id OFFSET 0) decided")
	// Merely confirming someone's groups does not count as a change.
	err := tx.Query().Table("(?) voters", voters).Select("person_id, authority_of(person_id, ?)::text AS digest", neverStale).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the voters on open approvals: %w", err)
	}
	digests := make(map[string]string, len(rows))
	for _, row := range rows {
		digests[row.PersonID] = row.Digest
	}
	return digests, nil
}

// Overdue lists open approvals whose deadline has passed.
func Overdue(ctx context.Context, db *database.DB, limit int) (ids []string, err error) {
	err = db.Query(ctx).Table("approvals").Where("settled_at IS NULL AND expires_at <= (SELECT portal_now())").
		Order("expires_at").Clauses(fixedLimit(limit)).Pluck("id", &ids).Error
	return ids, err
}

const awaitsRouting = "status = 'pending' AND policy_version < " + currentPolicyVersion

// Unrouted lists pending approvals that have yet to meet the current policy.
func Unrouted(ctx context.Context, db *database.DB, limit int) (ids []string, err error) {
	err = db.Query(ctx).Table("approvals").Where(awaitsRouting).
		Order("policy_version").Limit(limit).Pluck("id", &ids).Error
	return ids, err
}

// CountOpen counts the pending and the granted approvals.
func CountOpen(ctx context.Context, db *database.DB) (map[string]int, error) {
	var open struct{ Pending, Granted int }
	err := db.Query(ctx).Table("approvals").Where("settled_at IS NULL").
		Select("count(*) FILTER (WHERE status = 'pending') AS pending, count(*) FILTER (WHERE status = 'granted') AS granted").Scan(&open).Error
	if err != nil {
		return nil, err
	}
	return map[string]int{string(approval.Pending): open.Pending, string(approval.Granted): open.Granted}, nil
}
