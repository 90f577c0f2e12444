package identity

import (
	"context"

	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// SetSuspended takes away, or gives back, all of a person's authority. Suspending ends their sessions. Their tokens
// are refused until they are reinstated. Only an admin may.
func (p *People) SetSuspended(ctx context.Context, caller Caller, personID string, suspended bool) error {
	if err := caller.RequireAdmin(); err != nil {
		return err
	}
	if !suspended {
		return p.Change(ctx, func(c *Change) error { return c.Reinstate(caller, personID) })
	}
	return p.TakeAway(ctx, func(c *Change) error {
		accounts, err := AccountsOf(c.Query(), personID)
		for i := 0; err == nil && i < len(accounts); i++ {
			err = c.suspend(caller, accounts[i])
		}
		return err
	})
}

// MarkOffboarded suspends an account and records that it was offboarded. Call it under TakeAway.
func (c *Change) MarkOffboarded(caller Caller, account Account) error {
	if err := c.suspend(caller, account); err != nil {
		return err
	}
	return c.Query().Model(&account).Where("offboarded_at IS NULL").Update("offboarded_at", gorm.Expr("portal_now()")).Error
}

func (c *Change) suspend(caller Caller, account Account) error {
	if caller.Person != nil && caller.Person.PersonID == account.ID {
		return problem.New(problem.Conflict, "You cannot suspend or offboard yourself. Ask another admin.")
	}
	if account.SuspendedAt != nil {
		return nil
	}
	if err := c.Query().Model(&account).Update("suspended_at", gorm.Expr("portal_now()")).Error; err != nil {
		return err
	}
	if _, err := EndSessions(c.Tx, "person_id = ?", account.ID); err != nil {
		return err
	}
	return c.Emit(PersonSuspended, caller.Actor(), account.Details())
}

// Reinstate leaves the person's other accounts suspended, because one of them may only have claimed the address.
func (c *Change) Reinstate(caller Caller, personID string) error {
	account, err := ReadAccount(c.Query(), personID)
	if err != nil || account.SuspendedAt == nil {
		return err
	}
	if err := c.Query().Model(&account).Select("suspended_at", "offboarded_at").Updates(Account{}).Error; err != nil {
		return err
	}
	return c.Emit(PersonReinstated, caller.Actor(), account.Details())
}

// Details names the account in an audit event about it.
func (a Account) Details() map[string]string {
	return map[string]string{"person_id": a.ID, "email": a.Email}
}
