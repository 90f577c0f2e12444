package database

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// ReusePlans lasts until the transaction ends. Left to choose, PostgreSQL plans a statement that takes a list afresh each
// time, at ten times the cost of running it.
const ReusePlans = `set_config('plan_cache_mode', 'force_generic_plan', true)`

// GroupRead is QueryRow for a brief read that every request makes. It shares a round trip with the other reads that
// arrive at the same time, and those that are the same share one answer.
func (db *DB) GroupRead(ctx context.Context, query string, args ...any) pgx.Row {
	row, err := db.reads.Do(ctx, "", Statement{SQL: query, Args: args})
	if err != nil {
		return &copiedRow{err: err}
	}
	return row
}

func (db *DB) readGroup(ctx context.Context, reads []Statement) ([]*copiedRow, error) {
	var batch pgx.Batch
	batch.Queue("SELECT " + ReusePlans)
	rows := make([]*copiedRow, len(reads))
	for i, read := range reads {
		isSame := func(earlier Statement) bool {
			return earlier.SQL == read.SQL && reflect.DeepEqual(earlier.Args, read.Args)
		}
		if earlier := slices.IndexFunc(reads[:i], isSame); earlier >= 0 {
			rows[i] = rows[earlier]
			continue
		}
		rows[i] = &copiedRow{}
		batch.Queue(read.SQL, read.Args...).Query(rows[i].copyFirst)
	}
	return rows, db.pool.SendBatch(ctx, &batch).Close()
}

// copiedRow outlives its connection, and any number of goroutines may scan it.
type copiedRow struct {
	fields []pgconn.FieldDescription
	values [][]byte
	err    error
}

func (r *copiedRow) copyFirst(rows pgx.Rows) error {
	if !rows.Next() {
		r.err = pgx.ErrNoRows
		return rows.Err()
	}
	r.fields = slices.Clone(rows.FieldDescriptions())
	for _, value := range rows.RawValues() {
		r.values = append(r.values, bytes.Clone(value))
	}
	return nil
}

// A map of types is not safe for concurrent use.
var typeMaps = sync.Pool{New: func() any { return pgtype.NewMap() }}

func (r *copiedRow) Scan(into ...any) error {
	if r.err != nil {
		return r.err
	}
	types := typeMaps.Get().(*pgtype.Map)
	defer typeMaps.Put(types)
	return pgx.ScanRow(types, r.fields, r.values, into...)
}
