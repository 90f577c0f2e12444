package store

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
)

// recentRequests is how far back a key is looked at to see whether its calls name people.
const recentRequests = 5000

// CallingKey is a key that works and can make calls.
type CallingKey struct {
	ClientID string
	Client   string
	// DefaultProfile is the client's first name.
	DefaultProfile string
	Admin          bool
	OnBehalfOf     string
	// Person is whom the key is fixed to. It is nil if that is nobody, or an address that nobody is known to have.
	Person *approval.Authority `gorm:"serializer:json"`
	// NamesPeople says that the key has lately made a request on behalf of someone whom the portal knows.
	NamesPeople bool
}

// CallingKeys lists every such key, by client and then newest first.
func CallingKeys(db *gorm.DB) (keys []CallingKey, err error) {
	recent := db.Table("approvals").Select("key_id, for_person_id").Order("number DESC").Limit(recentRequests)
	naming := db.Table("(?) recent", recent).Where("for_person_id IS NOT NULL AND key_id IS NOT NULL").Select("key_id")
	err = db.Table("client_keys k").Joins("JOIN clients c ON c.id = k.client_id").
		Select(`k.client_id, c.name AS client, coalesce(c.former_names[1], c.name) AS default_profile,
			k.admin, k.on_behalf_of, k.id IN (?) AS names_people,
			authority_of((beneficiary_of(k.on_behalf_of, k.person_id)).person, interval '0') AS person`, naming).
		Where("key_works(k.revoked_at, k.expires_at) AND k.scopes = '[]'").Order("c.name, k.created_at DESC").Find(&keys).Error
	if err != nil {
		return nil, fmt.Errorf("list the keys that can make calls: %w", err)
	}
	return keys, nil
}

// ReadBeneficiary says whom an attempt is for, as ReadFacts does.
func ReadBeneficiary(db *gorm.DB, attempt *approval.Attempt) (whom approval.Requester, err error) {
	err = db.Table("beneficiary_of(?, ?)", attempt.OnBehalfOf, orNull(attempt.KeyPersonID)).
		Select("coalesce(person::text, '') AS person_id, inactive").Scan(&whom).Error
	if err != nil {
		return whom, fmt.Errorf("read whom a call is for: %w", err)
	}
	return whom, nil
}
