package database

import (
	"context"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
)

// This file is for the statements that run on every call. It works out each one's text once, where gorm's builder and
// pgx.NamedArgs do so each time.

// Statement is SQL with its arguments.
type Statement struct {
	SQL  string
	Args []any
}

// Memoized remembers the SQL that build makes for each of a few variants.
func Memoized[Variant comparable, SQL any](build func(Variant) SQL) func(Variant) SQL {
	var built sync.Map
	return func(variant Variant) SQL {
		sql, ok := built.Load(variant)
		if !ok {
			sql, _ = built.LoadOrStore(variant, build(variant))
		}
		return sql.(SQL)
	}
}

// Args is the named arguments of a statement that refers to them as @name.
type Args map[string]any

// numbered is a statement with $1, $2 and so on, and the name behind each number.
type numbered struct {
	sql   string
	names []string
}

var numberedBySQL sync.Map

// RewriteQuery implements pgx.QueryRewriter. A statement that names a missing argument is an error.
func (a Args) RewriteQuery(ctx context.Context, conn *pgx.Conn, sql string, _ []any) (string, []any, error) {
	known, ok := numberedBySQL.Load(sql)
	if !ok {
		ownNames := pgx.NamedArgs{}
		for name := range a {
			ownNames[name] = name
		}
		text, order, err := ownNames.RewriteQuery(ctx, conn, sql, nil)
		if err != nil {
			return "", nil, err
		}
		names := make([]string, len(order))
		for i, name := range order {
			if names[i], ok = name.(string); !ok {
				return "", nil, fmt.Errorf("argument %d of this statement is missing: %s", i+1, text)
			}
		}
		known = numbered{text, names}
		numberedBySQL.Store(sql, known)
	}
	statement := known.(numbered)
	values := make([]any, len(statement.names))
	for i, name := range statement.names {
		values[i] = a[name]
	}
	return statement.sql, values, nil
}
