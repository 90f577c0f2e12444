package passkey

import (
	"cmp"
	"context"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	// FreshFor is how long after the provider has authenticated someone they may add a first passkey.
	FreshFor = 10 * time.Minute
	// MaxHeld is how many passkeys one person may have.
	MaxHeld = 10
)

var (
	// ErrSignInAgain refuses a first passkey to a session that may have been left open, or stolen.
	ErrSignInAgain = problem.New(problem.StepUpRequired,
		"Your first passkey takes a sign-in from the last %.0f minutes. If signing in again does not help, tell an admin.", FreshFor.Minutes())
	errNeedsReset = problem.New(problem.StepUpRequired, "You have removed your last passkey, so an admin must reset your passkeys before you can add another.")
	errTooMany    = problem.New(problem.Conflict, "You have %d passkeys, which is the limit. Remove one first.", MaxHeld)
)

// NewPasskey is a browser's answer to BeginAdding.
type NewPasskey struct {
	Name string
	// Created answers the options' Create, and Signed their Get.
	Created, Signed string
}

// CheckMayAdd says why the caller cannot add a passkey now.
func (p *Passkeys) CheckMayAdd(ctx context.Context, caller identity.Caller) error {
	_, err := p.mayAdd(p.db.Query(ctx), caller)
	return err
}

// mayAdd returns the caller's passkeys. If they have any, one of those must sign for the new one.
func (p *Passkeys) mayAdd(db *gorm.DB, caller identity.Caller) ([]Passkey, error) {
	if err := p.checkUsable(caller); err != nil {
		return nil, err
	}
	switch held, err := heldBy(db, caller.Person.PersonID); {
	case err != nil:
		return nil, err
	case held.NeedsReset:
		return nil, errNeedsReset
	case len(held.Passkeys) >= MaxHeld:
		return nil, errTooMany
	case len(held.Passkeys) > 0:
		return held.Passkeys, nil
	}
	if fresh, err := identity.AuthenticatedWithin(db, caller, FreshFor); err != nil || !fresh {
		return nil, cmp.Or[error](err, ErrSignInAgain)
	}
	return nil, nil
}

// BeginAdding asks the caller's device for a new passkey. The name is checked now, so that no device makes one in vain.
func (p *Passkeys) BeginAdding(ctx context.Context, caller identity.Caller, name string) (options Options, err error) {
	keys, err := p.mayAdd(p.db.Query(ctx), caller)
	if err == nil {
		_, err = input.RequiredText("name", name, input.MaxName)
	}
	if err != nil {
		return options, err
	}
	person := caller.Person
	c := challenge{PersonID: person.PersonID, Challenge: secret.Hash(secret.Random())}
	if len(keys) > 0 {
		options.Get = p.site.requestOptions(c.Challenge, keys)
	}
	options.Create = &protocol.PublicKeyCredentialCreationOptions{
		RelyingParty: protocol.RelyingPartyEntity{ID: p.site.host, CredentialEntity: protocol.CredentialEntity{Name: "Countersign"}},
		User: protocol.UserEntity{
			ID: protocol.URLEncodedBase64(person.PersonID), DisplayName: person.Name, CredentialEntity: protocol.CredentialEntity{Name: caller.Actor().Name},
		},
		Challenge: c.Challenge, Parameters: algorithms, Timeout: int(ChallengeLifetime.Milliseconds()), CredentialExcludeList: descriptorsOf(keys),
		AuthenticatorSelection: protocol.AuthenticatorSelection{ResidentKey: protocol.ResidentKeyRequirementPreferred, UserVerification: protocol.VerificationRequired},
	}
	return options, p.issue(ctx, c)
}

// Add stores a new passkey of the caller's.
func (p *Passkeys) Add(ctx context.Context, caller identity.Caller, answer NewPasskey) error {
	if err := p.CheckMayAdd(ctx, caller); err != nil {
		return err
	}
	key, c, err := p.readCreated(ctx, caller.Person.PersonID, answer)
	if err != nil {
		return err
	}
	return p.db.Transact(ctx, func(tx *database.Tx) error {
		owner, err := lockOwner(tx, key.PersonID)
		if err == nil {
			err = identity.HoldPerson(tx, owner.ID)
		}
		if err != nil {
			return err
		}
		details := owner.Details()
		details["passkey_id"], details["public_key"], details["rp_id"] = key.ID, base64URL.EncodeToString(key.PublicKey), p.site.host
		if details["allowed_by"], err = p.allowAdding(tx, caller, c, answer.Signed); err != nil {
			return err
		}
		inserted := tx.Query().Clauses(clause.OnConflict{DoNothing: true}).Create(&key)
		if inserted.Error != nil || inserted.RowsAffected == 0 {
			return cmp.Or[error](inserted.Error, problem.New(problem.Conflict, "That passkey has been added before."))
		}
		return p.people.Emit(tx, Added, caller.Actor(), details)
	})
}

// readCreated checks a device's new passkey, and returns it with the challenge that it has spent.
func (p *Passkeys) readCreated(ctx context.Context, personID string, answer NewPasskey) (key Passkey, c challenge, err error) {
	if key.Name, err = input.RequiredText("name", answer.Name, input.MaxName); err != nil {
		return key, c, err
	}
	if len(answer.Created) > maxAnswerBytes {
		return key, c, errUnreadable
	}
	created, err := protocol.ParseCredentialCreationResponseBytes([]byte(answer.Created))
	if err != nil {
		return key, c, errUnreadable
	}
	if c, err = p.spend(ctx, personID, created.Response.CollectedClientData); err != nil || c.Statement != nil {
		return key, c, cmp.Or[error](err, errLapsed)
	}
	if err := p.site.checkCreation(created, c.Challenge); err != nil {
		return key, c, p.refused(err)
	}
	device := created.Response.AttestationObject.AuthData
	key.ID, key.PersonID, key.SignCount = uuid.NewString(), personID, int64(device.Counter)
	key.CredentialID, key.PublicKey = device.AttData.CredentialID, device.AttData.CredentialPublicKey
	return key, c, nil
}

// allowAdding names what lets the caller add a passkey: "sign_in", or the ID of an earlier one that has signed the challenge.
func (p *Passkeys) allowAdding(tx *database.Tx, caller identity.Caller, c challenge, answer string) (string, error) {
	keys, err := p.mayAdd(tx.Query(), caller)
	if err != nil || len(keys) == 0 {
		return "sign_in", err
	}
	signed, err := parseSigned(answer)
	if err != nil {
		return "", problem.New(problem.StepUpRequired, "Another passkey takes one that you have already. If you have lost them all, ask an admin to reset your passkeys.")
	}
	earlier, err := p.accept(tx, c, signed)
	return earlier.ID, err
}
