package notify

import (
	"context"
	"strconv"

	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ChoicesChanged is written when a person turns their own notifications on or off.
const ChoicesChanged audit.Type = "notification_choices_changed"

var errPeopleOnly = problem.New(problem.Forbidden, "Only a person has notifications; a client key has none.")

// Choice names one of a person's Choices, as the API and the profile's form do.
type Choice string

// The choices.
const (
	EmailChoice          Choice = "email"
	DirectMessagesChoice Choice = "direct_messages"
)

// Choices is how a person wants to be told. Both start on.
type Choices struct{ Email, DirectMessages bool }

var defaultChoices = Choices{Email: true, DirectMessages: true}

// Has reports whether a choice is on.
func (c Choices) Has(choice Choice) bool {
	return choice == EmailChoice && c.Email || choice == DirectMessagesChoice && c.DirectMessages
}

// choicesRow exists only for a person who has changed their choices.
type choicesRow struct {
	PersonID string `gorm:"primaryKey"`
	Choices
}

func (choicesRow) TableName() string { return "notification_choices" }

// Choices returns the caller's own choices.
func (h *Hub) Choices(ctx context.Context, caller identity.Caller) (Choices, error) {
	if caller.Person == nil {
		return Choices{}, errPeopleOnly
	}
	var rows []choicesRow
	if err := h.config.DB.Query(ctx).Find(&rows, "person_id = ?", caller.Person.PersonID).Error; err != nil || len(rows) == 0 {
		return defaultChoices, err
	}
	return rows[0].Choices, nil
}

// Choose changes the caller's own choices, for messages already queued too. A nil one stays as it is.
func (h *Hub) Choose(ctx context.Context, caller identity.Caller, email, directMessages *bool) (Choices, error) {
	if caller.Person == nil {
		return Choices{}, errPeopleOnly
	}
	row, changed := choicesRow{PersonID: caller.Person.PersonID, Choices: defaultChoices}, []string{"person_id"}
	if email != nil {
		row.Email, changed = *email, append(changed, "email")
	}
	if directMessages != nil {
		row.DirectMessages, changed = *directMessages, append(changed, "direct_messages")
	}
	err := h.config.DB.Transact(ctx, func(tx *database.Tx) error {
		upsert := clause.OnConflict{Columns: []clause.Column{{Name: "person_id"}}, DoUpdates: clause.AssignmentColumns(changed)}
		if err := tx.Query().Clauses(upsert, clause.Returning{}).Create(&row).Error; err != nil {
			return err
		}
		return h.Emit(tx, audit.Event{Type: ChoicesChanged, Actor: caller.Actor(), Payload: audit.Payload{Details: map[string]string{
			"email": strconv.FormatBool(row.Email), "direct_messages": strconv.FormatBool(row.DirectMessages),
		}}})
	})
	return row.Choices, err
}
