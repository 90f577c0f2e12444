package slacklink

import (
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// PersonOf returns the ID of the person that an account acts for, or "".
//
// A full member is linked by email only if neither side has been linked before, so changing an address in Slack
// takes over nobody who already uses it. Such a link holds only while the address is that of exactly one person.
func (l *Links) PersonOf(tx *database.Tx, account Account) (personID string, err error) {
	var owners []string
	if err := tx.Query().Raw(`SELECT id FROM people WHERE verified_email = ? AND verified_email <> ''`, account.Email).Scan(&owners).Error; err != nil {
		return "", err
	}
	soleOwner := ""
	if len(owners) == 1 {
		soleOwner = owners[0]
	}
	if soleOwner != "" && !account.Guest {
		if err := l.linkByEmail(tx, soleOwner, account); err != nil {
			return "", err
		}
	}
	var link struct {
		PersonID  string
		Method    Method
		SameEmail bool
	}
	err = tx.Query().Raw(`SELECT person_id, method, (p.verified_email = ?) IS TRUE AS same_email
		FROM slack_links JOIN people p ON p.id = person_id WHERE user_id = ?`, account.Email, account.UserID).Scan(&link).Error
	switch {
	case link.Method == ByEmail && !account.Guest && link.PersonID == soleOwner,
		link.Method == Confirmed && (!account.Guest || link.SameEmail):
		return link.PersonID, err
	default:
		return "", err
	}
}

func (l *Links) linkByEmail(tx *database.Tx, personID string, account Account) error {
	added := tx.Query().Exec(`INSERT INTO slack_links VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		personID, ByEmail, account.UserID, account.Name, account.Email)
	if added.Error != nil || added.RowsAffected == 0 {
		return added.Error
	}
	return l.emitLinked(tx, audit.System("Slack"), personID, account, ByEmail)
}

// UserOf returns the Slack user to send a person's messages to, or "". known is false for someone who has never
// been linked, and so might be found by their email.
func (l *Links) UserOf(tx *database.Tx, personID string) (userID string, known bool, err error) {
	found := tx.Query().Raw(`SELECT coalesce(CASE WHEN method = ? OR l.email = p.verified_email THEN user_id END, '')
		FROM slack_links l JOIN people p ON p.id = person_id WHERE person_id = ?`, Confirmed, personID).Scan(&userID)
	return userID, found.RowsAffected > 0, found.Error
}
