package chat

import (
	"context"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Remove stops any account from acting for a person, until they confirm a new link or MatchByEmail is called.
// It may be repeated. Only that person or an admin may.
func (a *Accounts) Remove(ctx context.Context, caller identity.Caller, personID string) error {
	personID, err := caller.SelfOrAdmin(personID)
	if err != nil {
		return err
	}
	return a.db.Transact(ctx, func(tx *database.Tx) error {
		link, err := a.linkOf(tx.Query(), personID)
		if err != nil || link.Method == Removed {
			return err
		}
		return a.remove(tx, caller.Actor(), personID, link.UserID)
	})
}

// MatchByEmail lets a person whose link was removed be found by their address again. Where cards go only by direct
// message, they would otherwise never get a button to press. Package admin checks who may.
func (a *Accounts) MatchByEmail(tx *database.Tx, caller identity.Caller, personID string) error {
	owner, err := personWithID(tx, personID)
	if err != nil {
		return err
	}
	deleted := tx.Query().Scopes(a.onService).Delete(&Link{}, "person_id = ? AND method = ?", personID, Removed)
	if deleted.Error != nil || deleted.RowsAffected == 0 {
		return deleted.Error
	}
	return a.emit(tx, a.MatchAllowed, caller.Actor(), map[string]string{"person_id": owner.ID, "email": owner.Email})
}

func (a *Accounts) unlinkOffboarded(tx *database.Tx, event audit.Event) error {
	if event.Type != credential.PersonOffboarded {
		return nil
	}
	link, err := a.linkOf(tx.Query(), event.Payload.Details["person_id"])
	if err != nil || !link.Exists() {
		return err
	}
	return a.remove(tx, event.Actor, link.PersonID, link.UserID)
}

// takeFromOther removes a user's link to anyone but the caller.
func (a *Accounts) takeFromOther(tx *database.Tx, caller identity.Caller, userID string) error {
	var link Link
	err := tx.Query().Scopes(a.onService).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).
		Find(&link, "user_id = ? AND person_id <> ?", userID, caller.Person.PersonID).Error
	if err != nil || !link.Exists() {
		return err
	}
	return a.remove(tx, caller.Actor(), link.PersonID, userID)
}

func (a *Accounts) remove(tx *database.Tx, actor audit.Actor, personID, userID string) error {
	owner, err := personWithID(tx, personID)
	if err != nil {
		return err
	}
	if err := replaceLink(tx, a.newLink(personID, Account{}, Removed)); err != nil {
		return err
	}
	return a.emit(tx, a.Unlinked, actor, map[string]string{"person_id": owner.ID, "email": owner.Email, a.Name + "_user_id": userID})
}
