package slacklink

import (
	"context"
	"time"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// OfferPath is followed by an offer's token.
const OfferPath = "/slack/link/"

// OfferLifetime is how long an offer can be taken up.
const OfferLifetime = 10 * time.Minute

var (
	errNoOffer       = problem.New(problem.NotFound, "This link has expired or has been used. Press the button on the Slack card again to get a new one.")
	errNotVouchedFor = problem.New(problem.Invalid, "Nothing was linked. Tick the box only if this Slack account is your own.")
)

// Proposal is the link that a person is asked to confirm.
type Proposal struct {
	Account
	// SameEmail says that Slack gives the person's own verified address. Without that, only their word ties the two.
	SameEmail bool
	// Replaces is the name on the Slack account that the person has linked now, if any.
	Replaces string
}

// Offer returns the token of a link-your-account address, to be shown to that account alone.
func (l *Links) Offer(ctx context.Context, account Account) (token string, err error) {
	token = secret.Random()
	return token, l.db.Unlocked(ctx, func(tx *database.Tx) error {
		tx.Defer(`DELETE FROM slack_link_offers WHERE expires_at <= portal_now()`)
		tx.Defer(`INSERT INTO slack_link_offers VALUES ($1, $2, $3, $4, $5, $6, portal_now() + $7)`,
			secret.Hash(token), account.UserID, account.Name, account.Email, account.Guest, account.Workspace, OfferLifetime)
		return nil
	})
}

// Review says what confirming an offer would do, and changes nothing. It takes a browser session.
func (l *Links) Review(ctx context.Context, caller identity.Caller, token string) (proposal Proposal, err error) {
	err = l.db.Unlocked(ctx, func(tx *database.Tx) error {
		proposal, err = propose(tx, caller, token)
		return err
	})
	return proposal, err
}

// Confirm spends an offer and links its account to the caller. vouched is their word that the account is their own.
func (l *Links) Confirm(ctx context.Context, caller identity.Caller, token string, vouched bool) (proposal Proposal, err error) {
	err = l.db.Transact(ctx, func(tx *database.Tx) error {
		if proposal, err = propose(tx, caller, token); err != nil {
			return err
		} else if !proposal.SameEmail && !vouched {
			return errNotVouchedFor
		}
		if err := identity.HoldPerson(tx, caller.Person.PersonID); err != nil {
			return err
		}
		// Of two people who confirm one account's offers at once, the second finds them gone.
		if spent := tx.Query().Exec(`DELETE FROM slack_link_offers WHERE user_id = ?`, proposal.UserID); spent.Error != nil {
			return spent.Error
		} else if spent.RowsAffected == 0 {
			return errNoOffer
		}
		if err := l.takeFromOther(tx, caller, proposal.UserID); err != nil {
			return err
		}
		tx.Defer(`INSERT INTO slack_links VALUES ($1, 'confirmed', $2, $3, $4) ON CONFLICT (person_id) DO UPDATE SET `+replaceLink,
			caller.Person.PersonID, proposal.UserID, proposal.Name, proposal.Email)
		return l.emitLinked(tx, caller.Actor(), caller.Person.PersonID, proposal.Account, Confirmed)
	})
	return proposal, err
}

// propose refuses the offers that someone is most likely to have passed on in order to gain the caller's authority.
func propose(tx *database.Tx, caller identity.Caller, token string) (Proposal, error) {
	if caller.Person == nil || !caller.Session {
		return Proposal{}, problem.New(problem.Forbidden, "Sign in with a browser to link a Slack account.")
	}
	var offer struct {
		Proposal
		EmailTaken bool
	}
	found := tx.Query().Raw(`SELECT user_id, name, email, guest, workspace,
			EXISTS (SELECT FROM people WHERE verified_email = o.email) AS email_taken,
			coalesce((SELECT name FROM slack_links l WHERE person_id = ? AND l.user_id <> o.user_id), '') AS replaces
		FROM slack_link_offers o WHERE token_hash = ? AND expires_at > portal_now()`, caller.Person.PersonID, secret.Hash(token)).Scan(&offer)
	offer.SameEmail = caller.Person.Is(offer.Email)
	switch {
	case found.Error != nil:
		return Proposal{}, found.Error
	case found.RowsAffected == 0:
		return Proposal{}, errNoOffer
	case offer.SameEmail:
	case offer.EmailTaken:
		return Proposal{}, problem.New(problem.Forbidden,
			"This link was made for the Slack account of another person in this portal, so nothing was linked. If someone sent it to you, tell an admin.")
	case offer.Guest:
		return Proposal{}, problem.New(problem.Forbidden,
			"This link was made for a Slack guest whose email address is not yours, so nothing was linked. If someone sent it to you, tell an admin.")
	}
	return offer.Proposal, nil
}
