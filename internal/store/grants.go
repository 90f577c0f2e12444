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

// GrantIDsOf is GrantIDs for those that any of these people decided.
func GrantIDsOf(tx *database.Tx, personIDs []string) (ids []string, err error) {
	err = tx.Query().Scopes(liveGrants).
		Where("EXISTS (SELECT FROM decisions WHERE approval_id = approvals.id AND person_id IN ? OFFSET 0)", personIDs).
		Order("number").Pluck("id", &ids).Error
	return ids, err
}

// UnroutedIDs is Unrouted inside a transaction, with no limit.
func UnroutedIDs(tx *database.Tx) (ids []string, err error) {
	err = tx.Query().Table("approvals").Where(awaitsRouting).Order("number").Pluck("id", &ids).Error
	return ids, err
}

// GrantorDigests gives, for each person who decided a live grant, a text that changes when their authority does.
func GrantorDigests(tx *database.Tx) (map[string]string, error) {
	var rows []struct{ PersonID, Digest string }
	// OFFSET 0 has the plan start from the grants, so that the length of the history does not matter.
	grantors := tx.Query().Scopes(liveGrants).Distinct("person_id").
		Joins(", LATERAL (SELECT person_id FROM decisions WHERE approval_id = approvals.id OFFSET 0) decided")
	// With so long a maximum age, merely confirming someone's groups does not count as a change.
	err := tx.Query().Table("(?) grantors", grantors).Select("person_id, authority_of(person_id, '100 years')::text AS digest").Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the approvers of live grants: %w", err)
	}
	digests := make(map[string]string, len(rows))
	for _, row := range rows {
		digests[row.PersonID] = row.Digest
	}
	return digests, nil
}
