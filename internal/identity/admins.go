package identity

import (
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// AuthorOf is a person as a transaction sees them. Unlike CallerOf, it takes stale groups at their word.
func (p *People) AuthorOf(tx *database.Tx, personID string) (Caller, error) {
	var now standing
	args := p.standingArgs()
	args["id"] = personID
	err := tx.Query().Raw(selectStandings+" WHERE id = @id", args).Scan(&now).Error
	return Caller{Person: &now.Authority, Admin: now.person().Admin}, err
}

// CountAdmins counts the admins who have signed in, and are neither suspended nor deactivated.
func (p *People) CountAdmins(db *gorm.DB) (admins int64, err error) {
	err = db.Table("(?) standings", db.Raw(selectStandings+" WHERE signed_in_at IS NOT NULL AND "+isActive, p.standingArgs())).
		Where("admin_by_directory OR admin_by_claim").Count(&admins).Error
	return admins, err
}
