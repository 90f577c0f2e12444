// Package store keeps approvals, executions and policies in PostgreSQL. It checks no permission and makes no
// judgement. It stores masked values encrypted, and hands them back decrypted.
//
// Each table has a gorm model. Those that map to and from package approval are in the files named *_row.go, with
// that mapping. Statements that are written by hand are in the files named *_sql.go, and the order of locks is in
// locks_sql.go.
package store
