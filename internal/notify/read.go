package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Recipient is a portal person, and how they want to be told.
type Recipient struct {
	approval.Authority
	Wants Choices
}

// Approval reads an approval as it stands now, masked and with its members.
func (h *Hub) Approval(ctx context.Context, id string) (*approval.Approval, error) {
	return h.approval(ctx, identity.CommandLine, id)
}

// ClientsApproval is Approval for the client that asked, whose own metadata stays as it was sent.
func (h *Hub) ClientsApproval(ctx context.Context, clientID, id string) (*approval.Approval, error) {
	a, err := h.approval(ctx, identity.Caller{Key: &identity.ClientKey{ClientID: clientID}}, id)
	if err != nil {
		return nil, err
	}
	return a.WithShownHashes(), nil
}

func (h *Hub) approval(ctx context.Context, reader identity.Caller, id string) (a *approval.Approval, err error) {
	err = h.withConnection(ctx, func() error {
		a, err = h.config.Reviews.Get(ctx, reader, id)
		return err
	})
	if problem.Is(err, problem.NotFound) {
		return nil, Permanent(err)
	}
	return a, err
}

// Holders lists the people who hold one of these roles, as far as is known without asking the provider.
func (h *Hub) Holders(ctx context.Context, roles []string) ([]Recipient, error) {
	return h.people(ctx, `p.id IN (SELECT holders_of($2))`, roles)
}

// AdminAddresses lists where to write to the admins.
func (h *Hub) AdminAddresses(ctx context.Context) (addresses []string, err error) {
	err = h.withConnection(ctx, func() error {
		addresses, err = h.config.People.AdminAddresses(ctx)
		return err
	})
	return addresses, err
}

// Beneficiaries lists the person that the request is proven to be for, if there is one. An agent writes on_behalf_of,
// so nobody else is ever told because of it.
func (h *Hub) Beneficiaries(ctx context.Context, a *approval.Approval) ([]Recipient, error) {
	if a.PersonID == "" {
		return nil, nil
	}
	return h.people(ctx, `p.id = $2`, a.PersonID)
}

// Eligible lists the people whose vote a request is waiting for, whatever they have turned off.
func (h *Hub) Eligible(ctx context.Context, a *approval.Approval) ([]Recipient, error) {
	if a.Status != approval.Pending {
		return nil, nil
	}
	holders, err := h.Holders(ctx, a.Requirement.Roles())
	if err != nil {
		return nil, err
	}
	beneficiaries, err := h.Beneficiaries(ctx, a)
	holders = slices.DeleteFunc(holders, func(person Recipient) bool { return a.IsFor(person.Authority) })
	return slices.DeleteFunc(append(holders, beneficiaries...), func(person Recipient) bool { return !person.Awaited(a) }), err
}

// Awaited reports whether a request is waiting for this person's vote.
func (r Recipient) Awaited(a *approval.Approval) bool { return a.Progress().Awaits(r.Authority) }

// HoldsRoleIn reports whether this person has a role that a request's rules name, verified or not.
func (r Recipient) HoldsRoleIn(a *approval.Approval) bool { return len(r.grantsNamedBy(a)) > 0 }

// Confirmed reports whether this person may be sent a request's details. Someone who has left may keep their groups
// here, and their mailbox or Slack account, long after the provider stops answering for them.
func (r Recipient) Confirmed(a *approval.Approval) bool {
	return a.IsFor(r.Authority) && !r.GroupsStale || slices.ContainsFunc(r.grantsNamedBy(a), func(g approval.Grant) bool { return !g.Unverified })
}

func (r Recipient) grantsNamedBy(a *approval.Approval) []approval.Grant {
	named := a.Requirement.Roles()
	return slices.DeleteFunc(slices.Clone(r.Grants), func(g approval.Grant) bool { return !slices.Contains(named, g.Role) })
}

// Person reads one person, first asking the provider if their groups are stale. If it cannot say, their grants
// stay Unverified. Someone unknown or suspended comes back Suspended, wanting nothing.
func (h *Hub) Person(ctx context.Context, id string) (Recipient, error) {
	found, err := h.people(ctx, `p.id = $2`, id)
	if len(found) == 1 && found[0].GroupsStale && !found[0].Suspended && h.config.People.Refresh(ctx, id) == nil {
		found, err = h.people(ctx, `p.id = $2`, id)
	}
	if len(found) == 0 {
		return Recipient{Authority: approval.Authority{PersonID: id, Suspended: true}}, err
	}
	return found[0], err
}

func (h *Hub) people(ctx context.Context, condition string, values ...any) (found []Recipient, err error) {
	err = h.withConnection(ctx, func() error {
		rows, err := h.config.DB.Pool().Query(ctx, `
			SELECT authority_of(p.id, $1), coalesce(c.email, true), coalesce(c.direct_messages, true)
			FROM people p LEFT JOIN notification_choices c ON c.person_id = p.id
			WHERE p.suspended_at IS NULL AND p.deactivated_at IS NULL AND (`+condition+`) ORDER BY p.created_at, p.id`,
			append([]any{h.config.People.MaxAge()}, values...)...)
		if err != nil {
			return err
		}
		found, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (person Recipient, err error) {
			err = row.Scan(&person.Authority, &person.Wants.Email, &person.Wants.DirectMessages)
			return person, err
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("find who to tell: %w", err)
	}
	return found, nil
}
