package scim

import (
	"cmp"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
)

// A user is tied to accounts in two ways. One account, which must have proved the address, gets the user's groups.
// Until there is one, a stand-in with no issuer does. And every account that so much as claims the address is subject to
// the user's deactivation and removals from groups, which can only take authority away.

const isStandIn = "issuer = ''"

func accounts(c *identity.Change) *gorm.DB { return c.Query().Model(&identity.Account{}) }

func (u User) tiedAccounts(c *identity.Change) *gorm.DB {
	return accounts(c).Where("scim_user_id = ?", u.ID)
}

// signedInAs is the account that last proved an address and is tied to no user, or "".
func signedInAs(c *identity.Change, address string) (string, error) {
	var account identity.Account
	err := c.Query().Where("verified_email = ? AND issuer <> '' AND scim_user_id IS NULL", address).Order("signed_in_at DESC").Limit(1).Find(&account).Error
	return account.ID, err
}

func addStandIn(c *identity.Change) (personID string, err error) {
	account, err := c.AddAccount("", uuid.NewString())
	return account.ID, err
}

// tieAccounts ties to the user its own account and all that claim its address, and brings them up to date.
func (u User) tieAccounts(c *identity.Change) error {
	err := accounts(c).Where("id = ? OR scim_user_id IS NULL AND issuer <> '' AND lower(email) = lower(nullif(?, ''))", u.PersonID, u.Email).
		Update("scim_user_id", u.ID).Error
	if err != nil {
		return err
	}
	err = accounts(c).Where("id = ?", u.PersonID).Where(isStandIn).
		Updates(map[string]any{"name": cmp.Or(u.Name, u.UserName), "email": u.Email, "verified_email": gorm.Expr("nullif(?, '')", u.Email)}).Error
	if err != nil {
		return err
	}
	// Chat accounts are matched by an address only while it is one person's, so an inactive user's stand-in gives up a shared one.
	err = accounts(c).Where("verified_email = ?", u.Email).Where(isStandIn).
		Where("NOT EXISTS (?)", c.Query().Model(&User{}).Where("person_id = people.id AND active")).
		Where("EXISTS (?)", c.Query().Table("people other").Where("other.verified_email = ? AND other.id <> people.id", u.Email)).
		Update("verified_email", nil).Error
	if err != nil {
		return err
	}
	return u.applyActive(c)
}

// applyActive reactivates the accounts that are tied to the user, or deactivates them and ends their sessions.
func (u User) applyActive(c *identity.Change) error {
	if u.Active {
		return u.tiedAccounts(c).Where("deactivated_at IS NOT NULL").Update("deactivated_at", nil).Error
	}
	if err := u.tiedAccounts(c).Where("deactivated_at IS NULL").Update("deactivated_at", now).Error; err != nil {
		return err
	}
	_, err := identity.EndSessions(c.Tx, "person_id IN (?)", u.tiedAccounts(c).Select("id"))
	return err
}

// replaceStandIn is for a user whose address has become that of someone who has signed in.
func (u *User) replaceStandIn(c *identity.Change) error {
	personID, err := signedInAs(c, u.Email)
	if err != nil || personID == "" {
		return err
	}
	if current, err := identity.ReadAccount(c.Query(), u.PersonID); err != nil || current.Issuer != "" {
		return err
	}
	return u.handOver(c, personID)
}

// handOver makes an account the one that gets the user's groups. The caller then calls tieAccounts.
func (u *User) handOver(c *identity.Change, personID string) error {
	if err := detach(c, personID); err != nil {
		return err
	}
	last, err := identity.ReadAccount(c.Query(), u.PersonID)
	if err != nil {
		return err
	}
	u.PersonID = personID
	if err := c.Query().Model(u).Update("person_id", personID).Error; err != nil {
		return err
	}
	// A suspension of the last account was meant for this person.
	err = accounts(c).Where("id = ?", personID).Updates(map[string]any{
		"suspended_at": gorm.Expr("coalesce(suspended_at, ?)", last.SuspendedAt), "offboarded_at": gorm.Expr("coalesce(offboarded_at, ?)", last.OffboardedAt),
	}).Error
	if err == nil && last.Issuer == "" {
		err = retireStandIn(c, last)
	}
	if err != nil {
		return err
	}
	return u.emit(c, UserMatched)
}

// detach gives the user whose groups an account gets, if there is one, a new stand-in instead.
func detach(c *identity.Change, personID string) (err error) {
	var user User
	if err := c.Query().Where("person_id = ?", personID).Find(&user).Error; err != nil || user.ID == "" {
		return err
	}
	if user.PersonID, err = addStandIn(c); err != nil {
		return err
	}
	if err := c.Query().Model(&user).Update("person_id", user.PersonID).Error; err != nil {
		return err
	}
	return user.tieAccounts(c)
}

// retireStandIn keeps the row, unlisted and with no authority, because it may have voted.
func retireStandIn(c *identity.Change, standIn identity.Account) error {
	if err := c.Query().Table("chat_accounts").Where("person_id = ?", standIn.ID).Delete(nil).Error; err != nil {
		return err
	}
	return c.Query().Model(&standIn).Updates(map[string]any{"deactivated_at": now, "verified_email": nil, "scim_user_id": nil}).Error
}

// AdoptStandIn makes the stand-in for a verified address the account of a first sign-in, so that its votes and its
// chat account stay the person's. It returns the zero Account if there is no such stand-in.
func AdoptStandIn(c *identity.Change, issuer, subject, verifiedEmail string) (account identity.Account, err error) {
	standIn := c.Query().Model(&User{}).Select("person_id").Where("email = ? AND email <> '' AND active", verifiedEmail)
	err = c.Query().Model(&account).Clauses(clause.Returning{}).Where("id = (?)", standIn).Where(isStandIn).
		Updates(map[string]any{"issuer": issuer, "subject": subject}).Error
	return account, err
}

// Match ties an account to the user with the address that the provider has just given. verifiedEmail is empty unless
// the provider vouches for it. Of several accounts that prove one address, the latest gets the groups.
func Match(c *identity.Change, personID, email, verifiedEmail string) error {
	var user User
	err := c.Query().Where("lower(email) = lower(?) AND email <> ''", email).Order("active DESC, deleted, modified_at DESC").Limit(1).Find(&user).Error
	if err != nil || user.ID == "" || user.PersonID == personID {
		return err
	}
	if !user.Active || user.Email != verifiedEmail {
		if err := accounts(c).Where("id = ? AND scim_user_id IS NULL", personID).Update("scim_user_id", user.ID).Error; err != nil {
			return err
		}
		return user.applyActive(c)
	}
	if err := user.handOver(c, personID); err != nil {
		return err
	}
	return user.tieAccounts(c)
}
