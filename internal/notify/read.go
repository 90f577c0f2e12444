package notify

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// Recipient is a portal person, and how they want to be told.
type Recipient struct {
	approval.Authority
	Wants Choices
}

// confirmed reports whether this person may be sent a request's details. Someone who has left may keep their groups
// here, and their mailbox or chat account, long after the provider stops answering for them.
func (r Recipient) confirmed(a *approval.Approval) bool {
	return a.IsFor(r.Authority) && !r.GroupsStale || slices.ContainsFunc(r.rolesNamedBy(a), func(h approval.HeldRole) bool { return !h.Unverified })
}

func (r Recipient) rolesNamedBy(a *approval.Approval) []approval.HeldRole {
	named := a.Requirement.Roles()
	return slices.DeleteFunc(slices.Clone(r.HeldRoles), func(h approval.HeldRole) bool { return !slices.Contains(named, h.Role) })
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

func (h *Hub) adminAddresses(ctx context.Context) (addresses []string, err error) {
	err = h.withConnection(ctx, func() error {
		addresses, err = h.config.People.AdminAddresses(ctx)
		return err
	})
	return addresses, err
}

// peopleConcerned lists the person that a request is proven to be for and, if asked, the holders of its roles, as
// far as is known without asking the provider.
func (h *Hub) peopleConcerned(ctx context.Context, a *approval.Approval, withHolders bool) ([]Recipient, error) {
	var roles []string
	if withHolders && (a.Status == approval.Pending || a.Override() != nil) {
		roles = a.Requirement.Roles()
	} else if a.PersonID == "" {
		return nil, nil
	}
	return h.people(ctx, "p.id IN (SELECT ? UNION SELECT nullif(?, '')::uuid)",
		clause.Expr{SQL: "holders_of(ARRAY[?]::text[])", Vars: []any{roles}, WithoutParentheses: true}, a.PersonID)
}

// person reads one person, first asking the provider if their groups are stale. If it cannot say, their grants
// stay Unverified. Someone unknown or suspended comes back Suspended, wanting nothing.
func (h *Hub) person(ctx context.Context, id string) (*Recipient, error) {
	found, err := h.people(ctx, "p.id = ?", id)
	if len(found) == 1 && found[0].GroupsStale && !found[0].Suspended && h.config.People.Refresh(ctx, id) == nil {
		found, err = h.people(ctx, "p.id = ?", id)
	}
	if len(found) == 0 {
		return &Recipient{Authority: approval.Authority{PersonID: id, Suspended: true}}, err
	}
	return &found[0], err
}

func (h *Hub) people(ctx context.Context, condition string, values ...any) ([]Recipient, error) {
	var rows []struct {
		Authority approval.Authority `gorm:"serializer:json"`
		Wants     Choices            `gorm:"embedded"`
	}
	err := h.withConnection(ctx, func() error {
		return h.config.DB.Query(ctx).Table("people p").Joins("LEFT JOIN notification_choices c ON c.person_id = p.id").
			Select("authority_of(p.id, ?) AS authority, coalesce(c.email, true) AS email, coalesce(c.direct_messages, true) AS direct_messages",
				h.config.People.MaxAge()).
			Where("p.suspended_at IS NULL AND p.deactivated_at IS NULL").Where(condition, values...).Order("p.created_at, p.id").Find(&rows).Error
	})
	if err != nil {
		return nil, fmt.Errorf("find who to tell: %w", err)
	}
	found := make([]Recipient, len(rows))
	for i, row := range rows {
		found[i] = Recipient{Authority: row.Authority, Wants: row.Wants}
	}
	return found, nil
}
