package chat

import (
	"slices"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// PersonOf returns the ID of the person that an account acts for, or "".
//
// A full member is linked by email only if neither side has been linked before, so changing an address in the service
// takes over nobody who already uses it. Such a link holds only while the address is that of exactly one person.
func (a *Accounts) PersonOf(tx *database.Tx, account Account) (personID string, err error) {
	owners, err := ownersOf(tx, account.Email)
	if err != nil {
		return "", err
	}
	matchable := len(owners) == 1 && !account.Guest
	if matchable {
		if err := a.linkByEmail(tx, owners[0], account); err != nil {
			return "", err
		}
	}
	var link Link
	err = tx.Query().Scopes(a.onService).Find(&link, "user_id = ?", account.UserID).Error
	sameEmail := slices.Contains(owners, link.PersonID)
	switch {
	case link.Method == ByEmail && matchable && sameEmail, link.Method == Confirmed && (!account.Guest || sameEmail):
		return link.PersonID, err
	default:
		return "", err
	}
}

func (a *Accounts) linkByEmail(tx *database.Tx, personID string, account Account) error {
	link := a.newLink(personID, account, ByEmail)
	added := tx.Query().Clauses(clause.OnConflict{DoNothing: true}).Create(&link)
	if added.Error != nil || added.RowsAffected == 0 {
		return added.Error
	}
	return a.emitLinked(tx, audit.System(a.Label), link)
}

// UserOf returns the user to send a person's messages to, or "". known is false for someone who has never been
// linked, and so might be found by their email.
func (a *Accounts) UserOf(tx *database.Tx, personID string) (userID string, known bool, err error) {
	link, err := a.linkOf(tx.Query(), personID)
	if err != nil || link.Method != ByEmail {
		return link.UserID, link.Method != "", err
	}
	owners, err := ownersOf(tx, link.Email)
	if !slices.Contains(owners, personID) {
		return "", true, err
	}
	return link.UserID, true, err
}
