package store

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
)

// neverStale is a maximum age for groups, for readers that take them at their word.
const neverStale = "100 years"

// LoadDeciders fills in Deciders for those of the approvals that are pending. It reads nothing if none has a vote.
func LoadDeciders(query *gorm.DB, approvals ...*approval.Approval) error {
	var personIDs []string
	people := approval.Authorities{}
	for _, a := range approvals {
		if a.Status == approval.Pending {
			a.Deciders = people
			for _, decision := range a.Decisions {
				personIDs = append(personIDs, decision.PersonID)
			}
		}
	}
	if len(personIDs) == 0 {
		return nil
	}
	var rows []struct {
		Authority approval.Authority `gorm:"serializer:json"`
	}
	err := query.Table("people").Select("authority_of(id, ?) AS authority", neverStale).Where("id IN ?", personIDs).Scan(&rows).Error
	if err != nil {
		return fmt.Errorf("read the authority of voters: %w", err)
	}
	for _, row := range rows {
		people[row.Authority.PersonID] = row.Authority
	}
	return nil
}
