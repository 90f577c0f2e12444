package store

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/countersign-portal/countersign/internal/platform/database"
)

// insertChunk is how many rows one INSERT holds. Each size is a statement that every connection prepares and keeps.
const insertChunk = 50

// deferInsert queues the insertion of rows.
func deferInsert[Row any](tx *database.Tx, rows []Row, clauses ...clause.Expression) {
	for chunk := range slices.Chunk(rows, insertChunk) {
		tx.DeferBuilt(tx.Build().Clauses(clauses...).Create(&chunk))
	}
}

// parsedModels has each model parsed once. That happens whenever the program starts, as it does for every hook.
var parsedModels sync.Map

// columnsOf lists a model's stored, readable columns under a table's alias. Selecting * would break the prepared statements of
// running replicas when a migration adds a column.
func columnsOf[Row any](alias string, except ...string) string {
	model, err := schema.Parse(new(Row), &parsedModels, schema.NamingStrategy{SingularTable: true})
	if err != nil {
		panic(err)
	}
	var columns []string
	for _, name := range model.DBNames {
		if field := model.FieldsByDBName[name]; field.Readable && !field.IgnoreMigration && !slices.Contains(except, name) {
			columns = append(columns, alias+"."+name)
		}
	}
	return strings.Join(columns, ", ")
}

// fixedLimit is a LIMIT that is written into its statement. With a parameter there, PostgreSQL plans a search of a large
// table afresh each time, at many times the cost of running it.
type fixedLimit int

func (fixedLimit) Name() string                   { return "LIMIT" }
func (l fixedLimit) Build(sql clause.Builder)     { _, _ = sql.WriteString(strconv.Itoa(int(l))) }
func (l fixedLimit) MergeClause(c *clause.Clause) { c.Expression = l }

// changes is the columns that an update sets, and their new values.
type changes = map[string]any

// statusIf is a new status that may be set only if the stored one is among oneOf. Otherwise it is null, which the column
// refuses, so that a row that changed under its lock rolls everything back.
func statusIf[Status ~string](status Status, oneOf ...Status) clause.Expr {
	return gorm.Expr("CASE WHEN status IN ? THEN ? END", oneOf, status)
}

// Durations are stored as nanoseconds. A row that PostgreSQL renders as JSON matches its model by column name.
// Authorities are keyed by voter, and someone who approved and then overrode appears twice.
var storedJSON = json.JoinOptions(jsonv1.FormatDurationAsNano(true), json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true))

// jsonColumn holds a value that is stored as JSON. NULL reads as the zero value.
type jsonColumn[T any] struct{ V T }

func asJSON[T any](value T) jsonColumn[T] { return jsonColumn[T]{value} }

func (jsonColumn[T]) GormDataType() string { return "json" }

func (c jsonColumn[T]) Value() (driver.Value, error) { return json.Marshal(c.V, storedJSON) }

func (c *jsonColumn[T]) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &c.V, storedJSON)
}

func (c *jsonColumn[T]) Scan(source any) error {
	*c = jsonColumn[T]{}
	switch text := source.(type) {
	case nil:
		return nil
	case []byte:
		return c.UnmarshalJSON(text)
	case string:
		return c.UnmarshalJSON([]byte(text))
	default:
		return fmt.Errorf("cannot read %T as JSON", source)
	}
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// collect stores a queued query's rows, matching columns to fields by name.
func collect[Row any](query *pgx.QueuedQuery, into *[]Row) {
	query.Query(func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, pgx.RowToStructByNameLax[Row])
		return err
	})
}
