package store

import (
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// tagRow is something that an approval can be found by.
type tagRow struct {
	Tag    string
	Number int64
}

func (tagRow) TableName() string { return "approval_tags" }

// anyTag is the prefix that every tag has.
const anyTag = ""

// addTags skips the tags that the approval already has.
func addTags(tx *database.Tx, approvalID string, tags []string) {
	tx.Defer(insertTags+` ON CONFLICT DO NOTHING`, database.Args{"id": approvalID, "tags": tags})
}

// replaceTags deletes an approval's tags that start with prefix, and adds others.
func replaceTags(tx *database.Tx, a *approval.Approval, prefix string, tags []string) {
	tx.DeferBuilt(tx.Build().Where("number = ? AND left(tag, ?) = ?", a.Number, len(prefix), prefix).Delete(&tagRow{}))
	addTags(tx, a.ID, tags)
}

// replaceWords takes a masked approval.
func replaceWords(tx *database.Tx, a *approval.Approval) {
	replaceTags(tx, a, wordTag, prefixed(wordTag, wordsOf(a)))
}
