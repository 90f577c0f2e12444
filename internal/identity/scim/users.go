package scim

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
)

// User is someone as the directory describes them.
type User struct {
	Pushed
	UserName, Name string
	// Email is what sign-ins are matched on. It may be empty.
	Email  string
	Active bool
	// Attributes is kept only to be given back.
	Attributes json.RawMessage
	// PersonID is the one account that gets this user's groups. It is empty once the user is deleted.
	PersonID string
}

// TableName tells gorm where users are kept.
func (User) TableName() string { return "scim_users" }

var userConditions = map[string]string{
	"id": "id = ?::uuid", "externalid": "external_id = ?", "username": "lower(user_name) = lower(?)", "emails": "lower(email) = lower(?)",
	"active": "active::text = lower(?)",
}

func (u *User) check() error {
	var failures [4]error
	u.UserName, failures[0] = input.RequiredText("userName", u.UserName, input.MaxEmail)
	u.ExternalID, failures[1] = input.OptionalText("externalId", u.ExternalID, input.MaxGroup)
	u.Name, failures[2] = input.OptionalText("name", u.Name, input.MaxGroup)
	u.Email, failures[3] = input.OptionalText("email address", approval.FoldEmail(u.Email), input.MaxEmail)
	return cmp.Or(failures[:]...)
}

func (u User) emit(c *identity.Change, kind audit.Type) error {
	return c.Emit(kind, byDirectory, map[string]string{
		"user_id": u.ID, "user_name": u.UserName, "email": u.Email, "active": strconv.FormatBool(u.Active), "person_id": u.PersonID,
	})
}

// affectsAccounts names the accounts that are tied to the user, and those that its address could tie to it.
func (u User) affectsAccounts(c *identity.Change) error {
	return cmp.Or(c.Affects("scim_user_id = ? OR id = ?", u.ID, u.PersonID), c.AffectsAddress(u.Email))
}

// User returns a user that has not been deleted.
func (d *Directory) User(ctx context.Context, id string) (User, error) {
	return readUser(d.db.Query(ctx), id)
}

func readUser(db *gorm.DB, id string) (user User, err error) {
	err = input.Take(db.Scopes(notDeleted), "user", id, &user)
	return user, err
}

// Users returns a page of users, and how many match in all.
func (d *Directory) Users(ctx context.Context, search Search) (users []User, total int, err error) {
	return find[User](d.db.Query(ctx), userConditions, search)
}

// CreateUser adds a user, who is the person that has signed in with their address if there is one.
func (d *Directory) CreateUser(ctx context.Context, pushed User) (user User, err error) {
	if err := pushed.check(); err != nil {
		return User{}, err
	}
	pushed.ID = uuid.NewString()
	change := d.people.Change
	if !pushed.Active && pushed.Email != "" {
		// Calls for the address will be refused, even if nobody had it before.
		change = d.people.TakeAway
	}
	err = change(ctx, func(c *identity.Change) (err error) {
		user = pushed
		if err := c.AffectsAddress(user.Email); err != nil {
			return err
		}
		if user.PersonID, err = signedInAs(c, user.Email); err == nil && user.PersonID == "" {
			user.PersonID, err = addStandIn(c)
		}
		if err != nil {
			return err
		}
		if err := c.Query().Create(&user).Error; err != nil {
			return err
		}
		if err := user.tieAccounts(c); err != nil {
			return err
		}
		return user.emit(c, UserPushed)
	})
	return user, explainDuplicate(err)
}

// ChangeUser applies edit, which may be called more than once, to a user as they now stand. Deactivating a user takes
// all their authority and ends their sessions.
func (d *Directory) ChangeUser(ctx context.Context, id string, edit func(*User) error) (user User, err error) {
	err = d.people.Change(ctx, func(c *identity.Change) error {
		before, err := readUser(c.Query(), id)
		if err != nil {
			return err
		}
		user = before
		if err := cmp.Or(edit(&user), user.check()); err != nil {
			return err
		}
		if err := user.save(c); err != nil {
			return err
		}
		switch {
		case before.Active && !user.Active:
			return user.emit(c, UserDeactivated)
		case !before.Active && user.Active:
			return user.emit(c, UserReactivated)
		case before.UserName != user.UserName || before.Email != user.Email:
			return user.emit(c, UserChanged)
		default:
			return nil
		}
	})
	return user, explainDuplicate(err)
}

// save stores an edited user, and brings the accounts that are tied to it up to date.
func (u *User) save(c *identity.Change) (err error) {
	if err := u.affectsAccounts(c); err != nil {
		return err
	}
	if u.ModifiedAt, err = c.Now(); err != nil {
		return err
	}
	if err := c.Query().Save(u).Error; err != nil {
		return err
	}
	if err := u.replaceStandIn(c); err != nil {
		return err
	}
	return u.tieAccounts(c)
}

// DeleteUser deactivates a user for good. Their personal tokens go too, since the address may be given to someone else.
func (d *Directory) DeleteUser(ctx context.Context, id string) error {
	return d.people.Change(ctx, func(c *identity.Change) error {
		user, err := readUser(c.Query(), id)
		if err != nil {
			return err
		}
		if err := user.affectsAccounts(c); err != nil {
			return err
		}
		user.Active = false
		if err := user.tieAccounts(c); err != nil {
			return err
		}
		var tied []string
		if err := user.tiedAccounts(c).Pluck("id", &tied).Error; err != nil {
			return err
		}
		if err := credential.DeleteTokensOf(c.Tx, tied...); err != nil {
			return err
		}
		err = c.Query().Model(&User{}).Where("id = ?", user.ID).
			Updates(map[string]any{"deleted": true, "active": false, "person_id": nil, "attributes": "{}", "modified_at": now}).Error
		if err != nil {
			return err
		}
		return user.emit(c, UserDeleted)
	})
}
