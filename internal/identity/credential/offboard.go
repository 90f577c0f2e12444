package credential

import (
	"cmp"
	"context"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// Leaver is an account that is to be offboarded, and the credentials that it has.
type Leaver struct {
	ID, Name, Email  string
	Suspended        bool
	Sessions, Tokens int
	// Keys are the working client keys that are fixed to the person, and those that they created as admin keys or
	// with the scope policy or audit.
	Keys []NamedKey
}

func readLeaver(db *gorm.DB, account identity.Account) (Leaver, error) {
	var (
		leaver           = Leaver{ID: account.ID, Name: account.Name, Email: account.Email, Suspended: account.SuspendedAt != nil}
		sessions, tokens int64
	)
	// An old key may be fixed to a bare name, such as "dana".
	bareNames := db.Table("person_addresses").Select("split_part(address, ?, 1)", "@").Where("person_id = ? AND verified", account.ID)
	theirs := db.Where(`(admin OR scopes NOT IN ('[]', '["metrics"]')) AND ? = ANY (creators)`, account.ID).
		Or("coalesce(person_id, last_holder(on_behalf_of)) = ?", account.ID).Or("lower(on_behalf_of) IN (?)", bareNames)
	err := cmp.Or(
		db.Model(&identity.Session{}).Scopes(unexpired).Where("person_id = ?", account.ID).Count(&sessions).Error,
		db.Model(&Token{}).Scopes(unexpired).Where("person_id = ?", account.ID).Count(&tokens).Error,
		db.Scopes(withClientName).Where(theirs).Where(keyWorks).Order("created_at").Find(&leaver.Keys).Error,
	)
	leaver.Sessions, leaver.Tokens = int(sessions), int(tokens)
	return leaver, err
}

// PreviewOffboarding visits each account that Offboard would, in the same order, and changes nothing. Only an admin may ask.
func (s *Credentials) PreviewOffboarding(tx *database.Tx, caller identity.Caller, personID string, visit func(Leaver) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	accounts, err := identity.AccountsOf(tx.Query(), personID)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		leaver, err := readLeaver(tx.Query(), account)
		if err != nil {
			return err
		}
		if err := visit(leaver); err != nil {
			return err
		}
	}
	return nil
}

// Offboard suspends a person and ends their credentials for good. In the same transaction, while releases are held,
// endApprovals ends the open approvals of each of their accounts. It may be repeated. Only an admin may.
func (s *Credentials) Offboard(ctx context.Context, caller identity.Caller, personID string, endApprovals func(*database.Tx, Leaver) error) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	return s.people.TakeAway(ctx, func(c *identity.Change) error {
		accounts, err := identity.AccountsOf(c.Query(), personID)
		for i := 0; err == nil && i < len(accounts); i++ {
			err = s.offboard(c, caller, accounts[i], endApprovals)
		}
		return err
	})
}

func (s *Credentials) offboard(c *identity.Change, caller identity.Caller, account identity.Account, endApprovals func(*database.Tx, Leaver) error) error {
	// The lock waits for a token that is being created, so that it is counted.
	if _, err := identity.ReadAccount(c.Query().Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), account.ID); err != nil {
		return err
	}
	leaver, err := readLeaver(c.Query(), account)
	if err != nil {
		return err
	}
	if err := c.MarkOffboarded(caller, account); err != nil {
		return err
	}
	if err := DeleteTokensOf(c.Tx, account.ID); err != nil {
		return err
	}
	for _, key := range leaver.Keys {
		if err := s.revokeKey(c, caller, key); err != nil {
			return err
		}
	}
	if err := endApprovals(c.Tx, leaver); err != nil {
		return err
	}
	details := account.Details()
	details["sessions_ended"], details["tokens_revoked"] = strconv.Itoa(leaver.Sessions), strconv.Itoa(leaver.Tokens)
	return c.Emit(PersonOffboarded, caller.Actor(), details)
}
