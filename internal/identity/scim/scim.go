// Package scim keeps the users and groups that an organization's directory pushes, and ties them to people.
package scim

import (
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/internal/input"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// The events of directory sync.
const (
	UserPushed      audit.Type = "directory_user_created"
	UserChanged     audit.Type = "directory_user_changed"
	UserDeactivated audit.Type = "directory_user_deactivated"
	UserReactivated audit.Type = "directory_user_reactivated"
	UserDeleted     audit.Type = "directory_user_deleted"
	UserMatched     audit.Type = "directory_user_matched"
	GroupPushed     audit.Type = "directory_group_created"
	GroupChanged    audit.Type = "directory_group_changed"
	GroupDeleted    audit.Type = "directory_group_deleted"
	MembersAdded    audit.Type = "directory_members_added"
	MembersRemoved  audit.Type = "directory_members_removed"
)

var (
	byDirectory = audit.System("directory")
	now         = gorm.Expr("portal_now()")
)

// Directory is the portal's copy of the organization's directory. Its methods check no caller: package web/scim does.
type Directory struct {
	db     *database.DB
	people *identity.People
}

// New returns the directory of a migrated database.
func New(db *database.DB, people *identity.People) *Directory {
	return &Directory{db: db, people: people}
}

// Pushed is what a user and a group from the directory have in common.
type Pushed struct {
	ID, ExternalID        string
	CreatedAt, ModifiedAt time.Time `gorm:"default:portal_now();autoCreateTime:false"`
	// Deleted rows are kept, so that an older claim from the provider cannot give back what the directory took away.
	Deleted bool
}

func notDeleted(query *gorm.DB) *gorm.DB { return query.Where("NOT deleted") }

// Search asks for a page of users or groups.
type Search struct {
	// Criteria must all hold.
	Criteria      []Criterion
	Offset, Limit int
	// Impossible says that the search also asks for something that nobody has.
	Impossible bool
}

// Criterion is an attribute, as SCIM names it but in lower case, and the value that it must equal.
type Criterion struct{ Attribute, Value string }

// ErrUnsearchable refuses a criterion that the directory cannot be searched by.
var ErrUnsearchable = problem.New(problem.Invalid,
	"Filters may use eq and and, on id, externalId, a user's userName, emails or active, and a group's displayName or members.")

// find returns one page of a table's rows, oldest first, and how many there are in all. conditions holds the gorm
// condition of each attribute that can be searched by.
func find[Model User | Group](db *gorm.DB, conditions map[string]string, search Search) (page []Model, total int, err error) {
	matching := notDeleted(db.Model(new(Model)))
	for _, criterion := range search.Criteria {
		condition, known := conditions[criterion.Attribute]
		if !known {
			return nil, 0, ErrUnsearchable
		}
		value, err := input.OptionalText("filter", criterion.Value, input.MaxGroup)
		if err != nil {
			return nil, 0, err
		}
		if strings.Contains(condition, "::uuid") {
			id, _ := uuid.Parse(value) // A malformed ID becomes the nil UUID, which matches nothing.
			value = id.String()
		}
		matching = matching.Where(condition, value)
	}
	if search.Impossible {
		return nil, 0, nil
	}
	var count int64
	err = matching.Count(&count).Order("created_at, id").Offset(search.Offset).Limit(search.Limit).Find(&page).Error
	return page, int(count), err
}

var duplicates = map[string]string{
	"scim_users_by_name":         "Another user has this userName.",
	"scim_users_by_active_email": "Another active user has this email address, and a sign-in could not tell them apart.",
	"scim_groups_by_name":        "Another group has this displayName.",
}

// explainDuplicate turns the breach of a unique index into a message for the directory.
func explainDuplicate(err error) error {
	if failed, ok := errors.AsType[*pgconn.PgError](err); ok && errors.Is(err, gorm.ErrDuplicatedKey) && duplicates[failed.ConstraintName] != "" {
		return problem.New(problem.Conflict, "%s", duplicates[failed.ConstraintName])
	}
	return err
}
