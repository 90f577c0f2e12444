package store

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// recentEvents is how far back RecentTools looks.
const recentEvents = 20_000

// Pause is a pause in force. Lifting it deletes the row, and the audit log keeps its history.
type Pause struct {
	ID       string
	ClientID *string
	Client   string `gorm:"->;-:migration"`
	// PersonID is whom OnBehalfOf meant when the pause began. It is nil if nobody was known by that address.
	PersonID   *string
	OnBehalfOf string
	Tool       string
	Reason     string
	PausedBy   string
	// PausedByID is a person's or a client's.
	PausedByID *string
	ByAdmin    bool
	PausedAt   time.Time
}

// IsOwnOf reports whether this person paused their own calls. Only an admin can have paused another's.
func (p Pause) IsOwnOf(personID string) bool {
	return orEmpty(p.PersonID) == personID && (!p.ByAdmin || orEmpty(p.PausedByID) == personID)
}

// CoversTool reports whether the pause stops calls of a tool.
func (p Pause) CoversTool(tool string) bool {
	return approval.Pause{Tool: p.Tool}.Covers(&approval.Request{Call: approval.Call{Tool: tool}})
}

// Summary says which calls the pause stops, as in "All calls of refund from support-agent".
func (p Pause) Summary() string {
	words := []string{"All calls"}
	for _, part := range [][2]string{{"of", p.Tool}, {"from", p.Client}, {"for", p.OnBehalfOf}} {
		if part[1] != "" {
			words = append(words, part[0], part[1])
		}
	}
	return strings.Join(words, " ")
}

// PauseFilter picks the pauses that can stop someone's calls.
type PauseFilter struct {
	// ClientID, if set, leaves out those of other clients.
	ClientID string
	// PersonID and OnBehalfOf pick those for one person, beside those that name nobody.
	PersonID, OnBehalfOf string
	// Everyone adds all those for other people, and OrByAdmin the ones among them that an admin made.
	Everyone, OrByAdmin bool
}

func (f PauseFilter) pauses(query *gorm.DB) *gorm.DB {
	query = query.Model(&Pause{}).Joins("LEFT JOIN clients ON clients.id = client_id").Select("pauses.*, coalesce(clients.name, '') AS client")
	if f.ClientID != "" {
		query = query.Where("client_id IS NULL OR client_id = ?", f.ClientID)
	}
	if f.Everyone {
		return query
	}
	return query.Where(`on_behalf_of = '' OR person_id = @person OR lower(on_behalf_of) = lower(@address) OR by_admin AND @by_admin
		OR lower(on_behalf_of) IN (SELECT lower(address) FROM person_addresses had WHERE had.person_id = @person AND verified)`,
		map[string]any{"person": orNull(f.PersonID), "address": f.OnBehalfOf, "by_admin": f.OrByAdmin})
}

// ListPauses returns pauses, newest first.
func ListPauses(query *gorm.DB, filter PauseFilter) (found []Pause, err error) {
	err = filter.pauses(query).Order("paused_at DESC").Find(&found).Error
	return found, err
}

// PausesOn lists the pauses that stop a call of an approval, if it is open. A batch must have its members.
func PausesOn(query *gorm.DB, a *approval.Approval) ([]Pause, error) {
	if !a.Status.Open() || a.IsChange() {
		return nil, nil
	}
	found, err := ListPauses(query, PauseFilter{ClientID: a.ClientID, PersonID: a.PersonID, OnBehalfOf: a.OnBehalfOf})
	return slices.DeleteFunc(found, func(p Pause) bool { return !slices.ContainsFunc(a.Tools(), p.CoversTool) }), err
}

// InsertPause stores a pause, and returns it with its client's name.
func InsertPause(tx *database.Tx, pause Pause) (Pause, error) {
	if err := tx.Query().Create(&pause).Error; err != nil {
		return pause, err
	}
	return LockPause(tx, pause.ID, PauseFilter{Everyone: true})
}

// LockPause finds a pause, among those of a filter, by an ID that a caller gave.
func LockPause(tx *database.Tx, id string, among PauseFilter) (found Pause, err error) {
	missing := problem.New(problem.NotFound, "There is no such pause. It may have been lifted already.")
	parsed, err := uuid.Parse(id)
	if err != nil {
		return found, missing
	}
	lock := clause.Locking{Strength: clause.LockingStrengthUpdate, Table: clause.Table{Name: "pauses"}}
	if err = among.pauses(tx.Query()).Clauses(lock).Where("pauses.id = ?", parsed.String()).Take(&found).Error; errors.Is(err, gorm.ErrRecordNotFound) {
		return found, missing
	}
	return found, err
}

// DeletePause lifts a pause.
func DeletePause(tx *database.Tx, pause Pause) error { return tx.Query().Delete(&pause).Error }

// CountOwnPauses counts the pauses that a person has put on their own calls without being an admin.
func CountOwnPauses(tx *database.Tx, personID string) (count int64, err error) {
	err = tx.Query().Model(&Pause{}).Where("person_id = ? AND NOT by_admin", personID).Count(&count).Error
	return count, err
}

// LastHolder is the person who has an address or, if nobody does, who had it last. It is nil if nobody has had it verified.
func LastHolder(query *gorm.DB, address string) (*string, error) {
	var id string
	err := query.Raw("SELECT coalesce(last_holder(?)::text, '')", address).Scan(&id).Error
	return orNull(id), err
}

// RecentTools lists the tools of the latest calls, whatever became of them.
func RecentTools(db *gorm.DB) (tools []string, err error) {
	recent := db.Model(&audit.Row{}).Select("tool").Order("id DESC").Limit(recentEvents)
	err = db.Table("(?) recent", recent).Where("tool <> ''").Distinct().Pluck("tool", &tools).Error
	return tools, err
}
