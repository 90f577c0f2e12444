// Package store keeps approvals, executions and policies in PostgreSQL. It checks no permission and makes no
// judgement. It stores masked values encrypted, and hands them back decrypted.
//
// Each table has a gorm model, in a file named *_row.go together with its mapping to and from package approval.
// Statements that are written by hand are in the files named *_sql.go. The order of locks is in locks_sql.go.
package store
