package identity

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/google/uuid"
	"github.com/lib/pq"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Account is a row of the table people. A person has several if they have signed in under several subjects.
// Package signin fills in what the provider says, and package scim what the directory says. Both make any write that
// bears on authority inside a Change.
type Account struct {
	ID string
	// Issuer is empty for a stand-in: someone whom the directory has pushed and who has not signed in.
	Issuer, Subject string
	Name, Email     string
	// VerifiedEmail is in lower case, and nil unless the provider vouches for the address.
	VerifiedEmail *string
	// Groups is the provider's claim, sorted. The SQL function groups_of says which groups count.
	Groups       pq.StringArray `gorm:"type:text[]"`
	GroupsReadAt time.Time
	// GroupsStandUntil is set if there is no refresh token to read the groups again with.
	GroupsStandUntil *time.Time
	Claims           json.RawMessage
	// Revision goes up whenever the provider's answer is recorded, so that a slow refresh cannot overwrite a newer answer.
	Revision int64
	// RefreshToken is encrypted. Only the holder of RefreshLease may present it.
	RefreshToken      []byte
	RefreshLease      *string
	RefreshLeaseUntil *time.Time
	SignedInAt        *time.Time

	// SuspendedAt and OffboardedAt are set by admins.
	SuspendedAt, OffboardedAt *time.Time

	// UserID is the directory's user whose deactivation and removals from groups apply to this account.
	UserID        *string `gorm:"column:scim_user_id"`
	DeactivatedAt *time.Time
}

// TableName tells gorm where accounts are kept.
func (Account) TableName() string { return "people" }

// isActive selects the accounts that may hold a role.
const isActive = "suspended_at IS NULL AND deactivated_at IS NULL"

var (
	errSuspended   = problem.New(problem.Unauthenticated, "This account is suspended. An admin can reinstate it.")
	errOffboarded  = problem.New(problem.Unauthenticated, "This account has been offboarded. Ask an admin if you still need access.")
	errDeactivated = problem.New(problem.Unauthenticated,
		"This account has been deactivated in your organisation's directory. Whoever runs the directory can restore it.")
)

// Actor is how the audit log names the account.
func (a Account) Actor() audit.Actor {
	return audit.Actor{Kind: audit.ByPerson, ID: a.ID, Name: cmp.Or(a.Email, a.Name)}
}

// ReadAccount returns problem.NotFound for an ID that is unknown or malformed.
func ReadAccount(db *gorm.DB, id string) (account Account, err error) {
	err = input.Take(db, "person", id, &account)
	return account, err
}

// AddAccount adds an account that has no name, address or groups yet.
func (c *Change) AddAccount(issuer, subject string) (Account, error) {
	account := Account{ID: uuid.NewString(), Issuer: issuer, Subject: subject}
	return account, c.Query().Select("id", "issuer", "subject").Create(&account).Error
}

// AccountsOf lists the other accounts that the directory takes for the same person, and then the named one.
func AccountsOf(db *gorm.DB, personID string) (accounts []Account, err error) {
	named, err := ReadAccount(db, personID)
	if err != nil {
		return nil, err
	}
	err = db.Where("scim_user_id = ? AND id <> ?", named.UserID, named.ID).Order("id").Find(&accounts).Error
	return append(accounts, named), err
}

// ActiveHolder is the ID of the person who has an address now. It is nil if nobody does, or if they are offboarded or deactivated.
func ActiveHolder(tx *database.Tx, address string) (*string, error) {
	var found struct{ Holder *string }
	err := tx.Query().Table("active_holder(?) AS holder", address).Scan(&found).Error
	return found.Holder, err
}

// HoldPerson refuses someone who has been suspended or deactivated since they were authenticated, and keeps a
// suspension waiting until tx ends. Whatever gives a person a credential calls it, so that an offboarding misses none.
func HoldPerson(tx *database.Tx, personID string) error {
	account, err := ReadAccount(tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthShare}), personID)
	switch {
	case err != nil:
		return err
	case account.OffboardedAt != nil:
		return errOffboarded
	case account.SuspendedAt != nil:
		return errSuspended
	case account.DeactivatedAt != nil:
		return errDeactivated
	default:
		return nil
	}
}
