package passkey

import (
	"cmp"
	"context"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// ErrNone refuses a challenge to someone who has no passkey.
var ErrNone = problem.New(problem.StepUpRequired, "This decision takes a passkey, and you have none. Add one on your profile page.")

// Challenge gives a statement a nonce, and asks for one of the caller's passkeys to sign it.
func (p *Passkeys) Challenge(ctx context.Context, caller identity.Caller, statement approval.Statement) (Options, error) {
	if err := p.checkUsable(caller); err != nil {
		return Options{}, err
	}
	held, err := heldBy(p.db.Query(ctx), caller.Person.PersonID)
	if err != nil || len(held.Passkeys) == 0 {
		return Options{}, cmp.Or[error](err, ErrNone)
	}
	statement.Nonce = secret.Random()
	c := challenge{PersonID: caller.Person.PersonID, Statement: &statement}
	if c.Challenge, err = statement.Challenge(); err != nil {
		return Options{}, err
	}
	return Options{Get: p.site.requestOptions(c.Challenge, held.Passkeys)}, p.issue(ctx, c)
}

// Redeem checks a browser's answer to a Challenge, which it spends. Whoever records the assertion must compare its
// statement with the vote, and call Hold.
func (p *Passkeys) Redeem(ctx context.Context, caller identity.Caller, answer string) (*approval.Assertion, error) {
	if err := p.checkUsable(caller); err != nil {
		return nil, err
	}
	signed, err := parseSigned(answer)
	if err != nil {
		return nil, err
	}
	c, err := p.spend(ctx, caller.Person.PersonID, signed.Response.CollectedClientData)
	if err != nil || c.Statement == nil {
		return nil, cmp.Or[error](err, errLapsed)
	}
	var key Passkey
	err = p.db.Transact(ctx, func(tx *database.Tx) (err error) {
		key, err = p.accept(tx, c, signed)
		return err
	})
	if err != nil {
		return nil, err
	}
	raw := signed.Raw.AssertionResponse
	return &approval.Assertion{
		PasskeyID: key.ID, Statement: *c.Statement,
		AuthenticatorData: raw.AuthenticatorData.String(), ClientDataJSON: raw.ClientDataJSON.String(), Signature: raw.Signature.String(),
	}, nil
}

// Hold refuses a passkey that has been removed, and keeps a removal waiting until tx ends. So the audit log never has a
// vote after the removal of the passkey that signed it.
func Hold(tx *database.Tx, passkeyID string) error {
	var key Passkey
	err := tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthShare}).Find(&key, "id = ? AND removed_at IS NULL", passkeyID).Error
	if err != nil || key.ID == "" {
		return cmp.Or[error](err, errNotTheirs)
	}
	return nil
}
