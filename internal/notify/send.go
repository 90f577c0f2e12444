package notify

import (
	"cmp"
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// send delivers one message, or updates it if it has been sent. It reads the request only once it holds the lease,
// and every change is followed by such a job, so the last write to the service is always of the last state.
func (p *planner) send(ctx context.Context, job Job[string]) (err error) {
	row, err := p.hub.lease(ctx, job.Args)
	if err != nil || row.ID == "" {
		return err
	}
	defer func() { err = cmp.Or(p.hub.saveReceipt(ctx, row), err) }()
	message, err := p.hub.readMessage(ctx, row)
	if err != nil {
		return err
	}
	updater, canUpdate := p.channel.(Updater)
	switch {
	case row.sent() && canUpdate && row.Key.edited():
		receipt, err := updater.Update(ctx, message, row.Receipt)
		if err != nil {
			// An update that fails may still have landed.
			receipt = Receipt{Ref: row.Receipt.Ref}
		}
		row.Receipt = receipt
		return err
	case row.sent(), row.Closed:
		return nil
	default:
		row.Receipt, err = p.deliver(ctx, row, message)
		return err
	}
}

// readMessage reads the recipient first, since that can change their groups and so the request's progress.
func (h *Hub) readMessage(ctx context.Context, row messageRow) (m Message, err error) {
	m = Message{ID: row.ID, Purpose: row.Key.Purpose}
	if id, isPerson := row.Key.personID(); !isPerson {
		m.Room = row.Key.Audience
	} else if m.Person, err = h.person(ctx, id); err != nil {
		return m, err
	}
	switch m.Purpose {
	case Summary:
		m.Flood, err = h.readFlood(ctx, row.ID)
	case Comment:
		m.Comment, err = h.comment(ctx, row.ApprovalID, row.Key.Version)
	}
	if err != nil {
		return m, err
	}
	if m.Approval, err = h.Approval(ctx, row.ApprovalID); err != nil || m.Approval.Replaces == "" {
		return m, err
	}
	if m.Earlier, err = h.Approval(ctx, m.Approval.Replaces); problem.Is(err, problem.NotFound) {
		err = nil
	}
	return m, err
}

// deliver sends a message for the first time, if the plan still has it.
func (p *planner) deliver(ctx context.Context, row messageRow, m Message) (Receipt, error) {
	if !p.stillWanted(row.Key, m) {
		if m.Purpose != Ask || m.Approval.Status != approval.Pending {
			return Receipt{}, nil
		}
		return Receipt{}, p.hub.Transact(ctx, func(tx *database.Tx) error { return p.close(tx, row.ApprovalID, row.ID) })
	}
	if roomResult := m.Purpose == Result && m.Room != ""; roomResult || m.Purpose == Reminder || m.Purpose == Turn || m.Purpose == Comment {
		var err error
		// A room that was never asked needs no result.
		if m.AskRef, err = p.askRef(ctx, row); err != nil || roomResult && m.AskRef == "" {
			return Receipt{}, err
		}
	}
	if m.Purpose == Ask && p.Threads {
		if err := p.queueCommentsUnder(ctx, row); err != nil {
			return Receipt{}, err
		}
	}
	receipt, err := p.channel.Deliver(ctx, m)
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

func (p *planner) stillWanted(key messageKey, m Message) bool {
	switch m.Purpose {
	case Summary:
		return p.channel.Accepts(m)
	case Comment:
		return m.Comment != nil && !m.Withheld() && p.channel.Accepts(m)
	}
	var people []Recipient
	if m.Person != nil {
		people = append(people, *m.Person)
	}
	return slices.Contains(p.keys(m.Approval, people, true), key)
}

// askRef finds the message that asked a row's audience for a vote, preferring an open one. It returns ErrBusy while
// the only such message is being sent.
func (p *planner) askRef(ctx context.Context, row messageRow) (ref string, err error) {
	err = p.hub.Transact(ctx, func(tx *database.Tx) error {
		var asks []messageRow
		err := tx.Query().Where("approval_id = ? AND channel = ? AND purpose = ? AND audience = ?", row.ApprovalID, row.Channel, Ask, row.Key.Audience).
			Where("ref <> '' OR lease_until > portal_now()").Order("ref = '', closed").Limit(1).Find(&asks).Error
		if err != nil || len(asks) == 0 {
			return err
		} else if !asks[0].sent() {
			return ErrBusy
		}
		ref = asks[0].Receipt.Ref
		return nil
	})
	return ref, err
}
