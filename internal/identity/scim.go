package identity

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/countersign-portal/countersign/internal/audit"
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

var byDirectory = audit.System("directory")

// Pushed is what a user and a group from the directory have in common.
type Pushed struct {
	ID, ExternalID        string
	CreatedAt, ModifiedAt time.Time
}

// Search asks for a page of users or groups.
type Search struct {
	// Criteria must all hold.
	Criteria      []Criterion
	Offset, Limit int
}

// Criterion is an attribute, as SCIM names it but in lower case, and the value that it must equal.
type Criterion struct{ Attribute, Value string }

// ErrUnsearchable refuses a criterion that no index serves.
var ErrUnsearchable = problem.New(problem.Invalid,
	"Filters may use eq and and, on id, externalId, a user's userName or emails, and a group's displayName or members.")

// where turns the criteria into SQL, given each attribute's condition with %s for its value.
func (s Search) where(conditions map[string]string) (condition string, args []any, err error) {
	condition = "NOT deleted"
	for _, criterion := range s.Criteria {
		form, known := conditions[criterion.Attribute]
		if !known {
			return "", nil, ErrUnsearchable
		}
		value, err := optionalText("filter", criterion.Value, maxGroup)
		if err != nil {
			return "", nil, err
		}
		if strings.Contains(form, "::uuid") {
			id, _ := uuid.Parse(value) // What is no ID is sought as one that nothing has.
			value = id.String()
		}
		args = append(args, value)
		condition += " AND " + fmt.Sprintf(form, fmt.Sprint("$", len(args)))
	}
	return condition, args, nil
}

// find returns one page of a table's rows, oldest first, and how many there are in all.
func find[T any](tx *database.Tx, table, columns string, conditions map[string]string, search Search, scan pgx.RowToFunc[T]) ([]T, int, error) {
	condition, args, err := search.where(conditions)
	if err != nil {
		return nil, 0, err
	}
	total, err := collect(tx, pgx.RowTo[int], `SELECT count(*) FROM `+table+` found WHERE `+condition, args...)
	if err != nil {
		return nil, 0, err
	}
	page, err := collect(tx, scan, fmt.Sprintf(`SELECT %s FROM %s found WHERE %s ORDER BY created_at, id OFFSET $%d LIMIT $%d`,
		columns, table, condition, len(args)+1, len(args)+2), append(args, search.Offset, search.Limit)...)
	return page, total[0], err
}

// collect runs a query after the writes that are still deferred.
func collect[T any](tx *database.Tx, scan pgx.RowToFunc[T], query string, args ...any) (found []T, err error) {
	if err := tx.Flush(); err != nil {
		return nil, err
	}
	var batch pgx.Batch
	batch.Queue(query, args...).Query(func(rows pgx.Rows) (err error) {
		found, err = pgx.CollectRows(rows, scan)
		return err
	})
	err = tx.Send(&batch)
	return found, err
}

// only is the row that an ID names.
func only[T any](tx *database.Tx, scan pgx.RowToFunc[T], thing, query, id string) (row T, err error) {
	if id, err = parseID(thing, id); err != nil {
		return row, err
	}
	found, err := collect(tx, scan, query, id)
	switch {
	case err != nil:
		return row, err
	case len(found) == 0:
		return row, notFound(thing)
	default:
		return found[0], nil
	}
}

var duplicates = map[string]string{
	"scim_users_by_name":         "Another user has this userName.",
	"scim_users_by_active_email": "Another active user has this email address, and a sign-in could not tell them apart.",
	"scim_groups_by_name":        "Another group has this displayName.",
}

// push makes one of the directory's changes. Any can take authority away, so releases wait for it, and so do
// sign-ins and other pushes.
func (d *Directory) push(ctx context.Context, change func(*database.Tx) error) error {
	err := d.db.Transact(ctx, func(tx *database.Tx) error {
		return d.changeAuthority(tx, func() error { return change(tx) })
	})
	if failed, ok := errors.AsType[*pgconn.PgError](err); ok && failed.Code == "23505" && duplicates[failed.ConstraintName] != "" {
		return problem.New(problem.Conflict, "%s", duplicates[failed.ConstraintName])
	}
	return err
}
