package store

import (
	"cmp"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// ErrUnreadable refuses an attempt on an approval whose masked values cannot be decrypted.
var ErrUnreadable = problem.New(problem.Unavailable,
	"The masked values of this call's approval cannot be decrypted, so it releases nothing. Cancel it and ask again.")

// originalAction holds strings, so that the canonical bytes come back exactly.
type originalAction struct {
	Arguments     string `json:"arguments,omitzero"`
	Preconditions string `json:"preconditions,omitzero"`
}

func originalOf(a approval.Call) originalAction {
	return originalAction{string(a.Arguments), string(a.Preconditions)}
}

func (o originalAction) restore(a *approval.Call) {
	a.Arguments, a.Preconditions = action.JSON(o.Arguments), action.JSON(o.Preconditions)
}

type originalApproval struct {
	Action   originalAction      `json:"action"`
	Title    string              `json:"title"`
	Prompt   string              `json:"prompt,omitzero"`
	Evidence []approval.Evidence `json:"evidence,omitzero"`
	Metadata string              `json:"metadata,omitzero"`
	Scope    *approval.Scope     `json:"scope,omitzero"`
}

// storedApproval is an approval as its rows hold it: masked, beside the encrypted originals.
type storedApproval struct {
	*approval.Approval
	encrypted []byte
	// encryptedMembers has an entry for each member, which is nil if the member has nothing masked.
	encryptedMembers [][]byte
}

// encryptApproval needs a batch's members. If anything is masked, it also gives a its keyed hashes.
func encryptApproval(tx *database.Tx, a *approval.Approval) (stored storedApproval, err error) {
	stored = storedApproval{Approval: a.Masked(), encryptedMembers: make([][]byte, len(a.Members))}
	if a.KeyedHash == "" && a.SameContent(&stored.Request) && a.Requirement.Title == stored.Requirement.Title {
		return stored, nil
	}
	if err := keyHash(tx, a.Origin, &a.Call); err != nil {
		return stored, err
	}
	for i := range a.Members {
		member := &a.Members[i]
		if err := keyHash(tx, a.Origin, &member.Call); err != nil {
			return stored, err
		}
		if member.SameContent(stored.Members[i].Call) {
			continue
		}
		if stored.encryptedMembers[i], err = encrypt(tx.DataKeys(), memberContent, a.ID+member.ActionID, originalOf(member.Call)); err != nil {
			return stored, err
		}
	}
	stored.encrypted, err = encrypt(tx.DataKeys(), approvalContent, a.ID, originalApproval{
		Action: originalOf(a.Call), Title: a.Requirement.Title, Prompt: a.Prompt, Evidence: a.Evidence, Metadata: a.Metadata, Scope: a.Scope,
	})
	return stored, err
}

// keyHash keeps a keyed hash that is already set, because people may have been shown it.
func keyHash(tx *database.Tx, origin approval.Origin, act *approval.Call) error {
	keyed, err := KeyedHash(tx, origin, act.Hash)
	act.KeyedHash = cmp.Or(act.KeyedHash, keyed)
	return err
}

// decryptApproval puts the originals back into an approval that was read masked, or marks it unreadable.
func decryptApproval(keys *secret.Keyring, a *approval.Approval, encrypted []byte) {
	if encrypted == nil {
		return
	}
	original, ok := decrypt[originalApproval](keys, approvalContent, a.ID, encrypted)
	if !ok {
		a.Unreadable = true
		return
	}
	original.Action.restore(&a.Call)
	a.Requirement.Title, a.Prompt, a.Evidence, a.Metadata, a.Scope = original.Title, original.Prompt, original.Evidence, original.Metadata, original.Scope
}

// storedMember is a row of batch_members.
type storedMember struct {
	approval.Member
	encrypted []byte
}

// decryptMembers gives a batch its members, and marks it unreadable if any of them is.
func decryptMembers(keys *secret.Keyring, a *approval.Approval, stored []storedMember) {
	a.Members = nil
	for _, member := range stored {
		if len(member.encrypted) > 0 {
			if original, ok := decrypt[originalAction](keys, memberContent, a.ID+member.ActionID, member.encrypted); ok {
				original.restore(&member.Call)
			} else {
				a.Unreadable = true
			}
		}
		a.Members = append(a.Members, member.Member)
	}
}

// refuseUnreadable keeps the judge from taking masks for the approved values. An approval that can release nothing
// more is judged by its hashes, as an erased one is, so that it does not keep its call from being asked for again.
func refuseUnreadable(facts approval.Facts) error {
	a := facts.Approval
	if !a.Unreadable {
		return nil
	}
	if a.Status.Open() || facts.Replay != nil {
		return ErrUnreadable
	}
	a.Arguments = ""
	for i := range a.Members {
		a.Members[i].Arguments = ""
	}
	return nil
}

// updateContent rewrites the columns that can hold a masked value, other than the terms and the search words.
func updateContent(tx *database.Tx, a *approval.Approval, stored storedApproval) {
	tx.Defer(`UPDATE approvals SET arguments = $2, preconditions = $3, prompt = $4, evidence = $5, metadata = $6, scope = $7,
		encrypted = $8, keyed_hash = $9 WHERE id = $1`,
		a.ID, string(stored.Arguments), string(stored.Preconditions), stored.Prompt, toJSON(stored.Evidence), stored.Metadata,
		toJSON(stored.Scope), stored.encrypted, a.KeyedHash)
	for i, member := range a.Members {
		masked := stored.Members[i]
		tx.Defer(`UPDATE batch_members SET arguments = $3, preconditions = $4, encrypted = $5, keyed_hash = $6
			WHERE approval_id = $1 AND action_id = $2`,
			a.ID, member.ActionID, string(masked.Arguments), string(masked.Preconditions), stored.encryptedMembers[i], member.KeyedHash)
	}
}
