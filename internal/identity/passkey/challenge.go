package passkey

import (
	"cmp"
	"context"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ChallengeLifetime is how long a person has to answer with their device.
const ChallengeLifetime = 5 * time.Minute

// maxAnswerBytes is far more than any device sends. It bounds what goes into the audit log.
const maxAnswerBytes = 16 << 10

var (
	errNeedsBrowser = problem.New(problem.StepUpRequired, "Passkeys work only in a browser session.")
	errUnreadable   = problem.New(problem.StepUpRequired, "Your browser sent no answer from a passkey that can be read. It must have JavaScript turned on.")
	errLapsed       = problem.New(problem.StepUpRequired, "Your passkey's answer took too long, or has been used already. Try again.")
	errNotTheirs    = problem.New(problem.StepUpRequired, "That passkey is not one of yours, or has been removed.")
)

// Options is what a page passes to the browser's navigator.credentials: first Get, then Create. Either may be nil.
type Options struct {
	Get    *protocol.PublicKeyCredentialRequestOptions  `json:"get,omitempty"`
	Create *protocol.PublicKeyCredentialCreationOptions `json:"create,omitempty"`
}

// challenge has been given to a person's browser, and not answered yet.
type challenge struct {
	Challenge []byte
	PersonID  string
	// Statement is nil if the challenge is for adding a passkey.
	Statement *approval.Statement `gorm:"serializer:json"`
	ExpiresAt time.Time
}

func (challenge) TableName() string { return "passkey_challenges" }

func (p *Passkeys) checkUsable(caller identity.Caller) error {
	if !caller.Session {
		return errNeedsBrowser
	}
	if why := WhyUnusable(p.site.origin); why != "" {
		return problem.New(problem.StepUpRequired, "The portal's operator must change its address: %s.", why)
	}
	return nil
}

// issue stores a challenge, and deletes the person's expired ones.
func (p *Passkeys) issue(ctx context.Context, c challenge) error {
	return p.db.Transact(ctx, func(tx *database.Tx) error {
		issuedAt, err := tx.Now()
		if err != nil {
			return err
		}
		c.ExpiresAt = issuedAt.Add(ChallengeLifetime)
		return cmp.Or(tx.Query().Where("person_id = ? AND expires_at <= ?", c.PersonID, issuedAt).Delete(&challenge{}).Error, tx.Query().Create(&c).Error)
	})
}

// spend deletes the challenge that a browser says it has answered, and returns it. That commits by itself, so that a
// challenge has one answer, whether or not the answer is accepted.
func (p *Passkeys) spend(ctx context.Context, personID string, answered protocol.CollectedClientData) (c challenge, err error) {
	value, err := base64URL.DecodeString(answered.Challenge)
	if err != nil {
		return c, errUnreadable
	}
	deleted := p.db.Query(ctx).Clauses(clause.Returning{}).
		Where("challenge = ? AND person_id = ? AND expires_at > portal_now()", value, personID).Delete(&c)
	if deleted.Error != nil || deleted.RowsAffected == 0 {
		return c, cmp.Or[error](deleted.Error, errLapsed)
	}
	return c, nil
}

func parseSigned(answer string) (*protocol.ParsedCredentialAssertionData, error) {
	if len(answer) > maxAnswerBytes {
		return nil, errUnreadable
	}
	signed, err := protocol.ParseCredentialRequestResponseBytes([]byte(answer))
	if err != nil {
		return nil, errUnreadable
	}
	return signed, nil
}

// accept finds which of a person's passkeys signed a challenge, and records its use.
func (p *Passkeys) accept(tx *database.Tx, c challenge, signed *protocol.ParsedCredentialAssertionData) (key Passkey, err error) {
	err = tx.Query().Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).
		Find(&key, "credential_id = ? AND person_id = ? AND removed_at IS NULL", signed.RawID, c.PersonID).Error
	if err != nil || key.ID == "" {
		return key, cmp.Or[error](err, errNotTheirs)
	}
	if err := p.site.checkSignature(signed, c.Challenge, key.PublicKey); err != nil {
		return key, p.refused(err)
	}
	// Passkeys that are synced between devices keep no count, and always say zero.
	count := int64(signed.Response.AuthenticatorData.Counter)
	if key.SignCount > 0 && count <= key.SignCount {
		return key, problem.New(problem.StepUpRequired, "That passkey's count of signatures has gone back, so it may have been copied. Use another, or ask an admin to reset your passkeys.")
	}
	return key, tx.Query().Model(&key).Select("sign_count", "last_used_at").Updates(map[string]any{"sign_count": count, "last_used_at": now}).Error
}

func (p *Passkeys) refused(cause error) error {
	return problem.New(problem.StepUpRequired, "Your passkey's answer was not accepted (%.200s). Use the portal at %s, and a device that asks for your PIN, fingerprint or face.",
		cause, p.site.origin)
}
