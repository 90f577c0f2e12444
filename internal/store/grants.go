package store

import (
	"fmt"

	"gorm.io/gorm"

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
