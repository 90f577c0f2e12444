package chat

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// OfferLifetime is how long an offer can be taken up.
const OfferLifetime = 10 * time.Minute

// OfferPath is followed by an offer's token.
func (s Service) OfferPath() string { return "/" + s.Name + "/link/" }

// offer is a link-your-account address that a user of a service has been shown.
type offer struct {
	TokenHash []byte `gorm:"primaryKey"`
	Service   string
	Account
	ExpiresAt time.Time
}

func (offer) TableName() string { return "chat_link_offers" }

// Proposal is the link that a person is asked to confirm.
type Proposal struct {
	Account
	// SameEmail says that the service gives the person's own verified address. Without that, only their word ties the two.
	SameEmail bool
	// Replaces is the name on the account that the person has linked now, if any.
	Replaces string
}

// Offer returns the token of a link-your-account address, to be shown to that account alone.
func (a *Accounts) Offer(ctx context.Context, account Account) (token string, err error) {
	token = secret.Random()
	return token, a.db.Transact(ctx, func(tx *database.Tx) error {
		now, err := tx.Now()
		if err != nil {
			return err
		}
		if err := tx.Query().Delete(&offer{}, "expires_at <= ?", now).Error; err != nil {
			return err
		}
		return tx.Query().Create(&offer{TokenHash: secret.Hash(token), Service: a.Name, Account: account, ExpiresAt: now.Add(OfferLifetime)}).Error
	})
}

// Review says what confirming an offer would do, and changes nothing. It takes a browser session.
func (a *Accounts) Review(ctx context.Context, caller identity.Caller, token string) (proposal Proposal, err error) {
	err = a.db.Transact(ctx, func(tx *database.Tx) error {
		proposal, err = a.propose(tx, caller, token)
		return err
	})
	return proposal, err
}

// Confirm spends an offer and links its account to the caller. vouched is their word that the account is their own.
func (a *Accounts) Confirm(ctx context.Context, caller identity.Caller, token string, vouched bool) (proposal Proposal, err error) {
	err = a.db.Transact(ctx, func(tx *database.Tx) error {
		if proposal, err = a.propose(tx, caller, token); err != nil {
			return err
		} else if !proposal.SameEmail && !vouched {
			return problem.New(problem.Invalid, "Nothing was linked. Tick the box only if this %s account is your own.", a.Label)
		}
		if err := identity.HoldPerson(tx, caller.Person.PersonID); err != nil {
			return err
		}
		// Of two people who confirm one account's offers at once, the second finds them gone.
		if spent := tx.Query().Scopes(a.onService).Delete(&offer{}, "user_id = ?", proposal.UserID); spent.Error != nil {
			return spent.Error
		} else if spent.RowsAffected == 0 {
			return a.errNoOffer()
		}
		if err := a.takeFromOther(tx, caller, proposal.UserID); err != nil {
			return err
		}
		link := a.newLink(caller.Person.PersonID, proposal.Account, Confirmed)
		if err := replaceLink(tx, link); err != nil {
			return err
		}
		return a.emitLinked(tx, caller.Actor(), link)
	})
	return proposal, err
}

// propose refuses the offers that someone is most likely to have passed on in order to gain the caller's authority.
func (a *Accounts) propose(tx *database.Tx, caller identity.Caller, token string) (Proposal, error) {
	if caller.Person == nil || !caller.Session {
		return Proposal{}, problem.New(problem.Forbidden, "Sign in with a browser to link a %s account.", a.Label)
	}
	var offered offer
	if found := tx.Query().Scopes(a.onService).Find(&offered, "token_hash = ? AND expires_at > portal_now()", secret.Hash(token)); found.Error != nil {
		return Proposal{}, found.Error
	} else if found.RowsAffected == 0 {
		return Proposal{}, a.errNoOffer()
	}
	proposal := Proposal{Account: offered.Account, SameEmail: caller.Person.Is(offered.Email)}
	owners, err := ownersOf(tx, offered.Email)
	switch {
	case err != nil:
		return Proposal{}, err
	case proposal.SameEmail:
	case len(owners) > 0:
		return Proposal{}, problem.New(problem.Forbidden,
			"This link was made for the %s account of another person in this portal, so nothing was linked. If someone sent it to you, tell an admin.", a.Label)
	case offered.Guest:
		return Proposal{}, problem.New(problem.Forbidden,
			"This link was made for a %s guest whose email address is not yours, so nothing was linked. If someone sent it to you, tell an admin.", a.Label)
	}
	current, err := a.linkOf(tx.Query(), caller.Person.PersonID)
	if current.UserID != offered.UserID {
		proposal.Replaces = current.Name
	}
	return proposal, err
}

func (a *Accounts) errNoOffer() error {
	return problem.New(problem.NotFound, "This link has expired or has been used. Press the button on the %s card again to get a new one.", a.Label)
}
