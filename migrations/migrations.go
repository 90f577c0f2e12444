// Package migrations embeds the schema as goose SQL files. A released file is never edited: add a new one.
package migrations

import (
	"embed"

	"github.com/pressly/goose/v3"
)

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS

// inGo lists the migrations that are not SQL files. Their numbers are taken.
func inGo() []*goose.Migration {
	return []*goose.Migration{riverSchema(4, 8), goose.NewGoMigration(16, &goose.GoFunc{RunTx: respellNumbers}, nil)}
}
