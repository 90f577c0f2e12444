package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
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

	// personID is the one person who gets this user's groups, and is empty once the user is deleted.
	personID string
}

const (
	userColumns = `id::text, external_id, created_at, modified_at, user_name, name, email, active, attributes, coalesce(person_id::text, '')`
	liveUser    = `SELECT ` + userColumns + ` FROM scim_users WHERE id = $1 AND NOT deleted`
)

var userConditions = map[string]string{
	"id": "id = %s::uuid", "externalid": "external_id = %s", "username": "lower(user_name) = lower(%s)", "emails": "lower(email) = lower(%s)",
}

func scanUser(row pgx.CollectableRow) (u User, err error) {
	err = row.Scan(&u.ID, &u.ExternalID, &u.CreatedAt, &u.ModifiedAt, &u.UserName, &u.Name, &u.Email, &u.Active, &u.Attributes, &u.personID)
	return u, err
}

func (u *User) check() error {
	var failures [4]error
	u.UserName, failures[0] = requiredText("userName", u.UserName, maxEmail)
	u.ExternalID, failures[1] = optionalText("externalId", u.ExternalID, maxGroup)
	u.Name, failures[2] = optionalText("name", u.Name, maxGroup)
	u.Email, failures[3] = optionalText("email address", approval.FoldEmail(u.Email), maxEmail)
	return cmp.Or(failures[:]...)
}

func (d *Directory) emitUser(tx *database.Tx, kind audit.Type, u User) error {
	return d.emit(tx, kind, byDirectory, map[string]string{
		"user_id": u.ID, "user_name": u.UserName, "email": u.Email, "active": strconv.FormatBool(u.Active), "person_id": u.personID,
	})
}

// User returns a user that has not been deleted. Like the other methods for the directory, it checks no caller.
func (d *Directory) User(ctx context.Context, id string) (user User, err error) {
	err = d.db.Unlocked(ctx, func(tx *database.Tx) error {
		user, err = only(tx, scanUser, "user", liveUser, id)
		return err
	})
	return user, err
}

// Users returns a page of users, and how many match in all.
func (d *Directory) Users(ctx context.Context, search Search) (users []User, total int, err error) {
	err = d.db.Unlocked(ctx, func(tx *database.Tx) error {
		users, total, err = find(tx, "scim_users", userColumns, userConditions, search, scanUser)
		return err
	})
	return users, total, err
}

// CreateUser adds a user, who is the person that has signed in with their address if there is one.
func (d *Directory) CreateUser(ctx context.Context, user User) (User, error) {
	if err := user.check(); err != nil {
		return User{}, err
	}
	user.ID = uuid.NewString()
	err := d.push(ctx, func(tx *database.Tx) (err error) {
		if user.personID, err = signedInAs(tx, user.Email); err != nil {
			return err
		}
		if user.personID == "" {
			user.personID = addStandIn(tx)
		}
		tx.Defer(`INSERT INTO scim_users (id, person_id, user_name, external_id, name, email, active, attributes) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			user.ID, user.personID, user.UserName, user.ExternalID, user.Name, user.Email, user.Active, user.Attributes)
		bindPeople(tx, user)
		if user, err = only(tx, scanUser, "user", liveUser, user.ID); err != nil {
			return err
		}
		return d.emitUser(tx, UserPushed, user)
	})
	return user, err
}

// ChangeUser applies edit to a user as they now stand. Deactivating one takes all their authority and ends their sessions.
func (d *Directory) ChangeUser(ctx context.Context, id string, edit func(*User) error) (user User, err error) {
	err = d.push(ctx, func(tx *database.Tx) error {
		before, err := only(tx, scanUser, "user", liveUser, id)
		if err != nil {
			return err
		}
		user = before
		if err := cmp.Or(edit(&user), user.check()); err != nil {
			return err
		}
		tx.Defer(`UPDATE scim_users SET user_name = $2, external_id = $3, name = $4, email = $5, active = $6, attributes = $7,
			modified_at = portal_now() WHERE id = $1`, user.ID, user.UserName, user.ExternalID, user.Name, user.Email, user.Active, user.Attributes)
		if err := d.replaceStandIn(tx, &user); err != nil {
			return err
		}
		bindPeople(tx, user)
		if user, err = only(tx, scanUser, "user", liveUser, id); err != nil {
			return err
		}
		switch {
		case before.Active && !user.Active:
			return d.emitUser(tx, UserDeactivated, user)
		case !before.Active && user.Active:
			return d.emitUser(tx, UserReactivated, user)
		case before.UserName != user.UserName || before.Email != user.Email:
			return d.emitUser(tx, UserChanged, user)
		default:
			return nil
		}
	})
	return user, err
}

// DeleteUser deactivates a user for good. Their personal tokens go too, since the address may be given to someone else.
func (d *Directory) DeleteUser(ctx context.Context, id string) error {
	return d.push(ctx, func(tx *database.Tx) error {
		user, err := only(tx, scanUser, "user", liveUser, id)
		if err != nil {
			return err
		}
		user.Active = false
		bindPeople(tx, user)
		tx.Defer(`DELETE FROM personal_tokens WHERE person_id IN (SELECT id FROM people WHERE scim_user_id = $1)`, user.ID)
		tx.Defer(`UPDATE scim_users SET deleted = true, active = false, person_id = NULL, attributes = '{}', modified_at = portal_now() WHERE id = $1`, user.ID)
		return d.emitUser(tx, UserDeleted, user)
	})
}
