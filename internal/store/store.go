// Package store keeps approvals, executions and policies in PostgreSQL. It checks no permission and makes no
// judgement. It stores masked values encrypted, and hands them back decrypted.
//
// Each table has a gorm model. Those that map to and from package approval are in the files named *_row.go, with
// that mapping. Statements that are written by hand are in the files named *_sql.go, and the order of locks is in
// locks_sql.go.
package store

import "github.com/google/uuid"

// NewID names an approval or an execution. IDs rise with time, so that new rows share a few pages of each index. With random
// ones, every release would read and rewrite pages all over a long history.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }
