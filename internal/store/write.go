package store

import (
	"strings"
	"time"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// DecidedChannel carries the ID of each approval that stops being pending.
const DecidedChannel = "approval_decided"

// guarded is SQL for a new status that may be set only where condition holds. Otherwise it is null, which the
// column refuses, so that a row that changed under its lock rolls everything back.
func guarded(status, condition string) string {
	return "CASE WHEN " + condition + " THEN " + status + " END"
}

// Insert stores a new approval. If anything in it is masked, it gives it keyed hashes.
// asked says that its caller wanted a person whatever the policy says.
func Insert(tx *database.Tx, a *approval.Approval, asked bool) error {
	stored, err := encryptApproval(tx, a)
	if err != nil {
		return err
	}
	var totalPointer, maxTotal string
	if total := a.Caps.MaxTotal; total != nil {
		totalPointer, maxTotal = total.Pointer, total.Value.String()
	}
	tx.Defer(`WITH opened AS (
		INSERT INTO approvals (id, kind, client_id, client_name, client_profile, on_behalf_of, run_id, operation_key,
			idempotency_key, tool, tool_version, arguments, preconditions, operation_hash, call_key, observed_at, prompt,
			reason_code, evidence, metadata, ttl_seconds, scope, max_count, total_pointer, max_total, member_count,
			open_members, replaces, requested_at, status, terms, policy_version, expires_at, encrypted, keyed_hash, key_id, for_person_id, asked)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23,
			$24, $25::text::numeric, $26::integer, $26::integer, $27, $28, 'pending', $29, $30, $31, $33, $34, $35, $36, $37)
		RETURNING number)
		INSERT INTO approval_tags SELECT unnest($32::text[]), number FROM opened`,
		a.ID, string(a.Kind), a.ClientID, a.Client, a.ClientProfile, a.OnBehalfOf, a.RunID, a.OperationKey,
		a.IdempotencyKey, a.Tool, a.ToolVersion, string(stored.Arguments), string(stored.Preconditions), a.Hash, a.CallKey(), a.ObservedAt, stored.Prompt,
		a.ReasonCode, toJSON(stored.Evidence), stored.Metadata, int(a.TTL/time.Second), toJSON(stored.Scope), a.Caps.MaxCount, totalPointer, orNull(maxTotal), a.MemberCount,
		orNull(a.Replaces), a.RequestedAt, toJSON(stored.Requirement), a.Requirement.PolicyVersion, a.ExpiresAt, tagsOf(stored.Approval), stored.encrypted, a.KeyedHash,
		orNull(a.KeyID),
		orNull(a.PersonID), asked)
	insertAwaited(tx, a)
	if len(a.Members) == 0 {
		return nil
	}
	var actionIDs, tools, versions, arguments, preconditions, hashes, keyedHashes []string
	for i, m := range stored.Members {
		actionIDs, tools, versions = append(actionIDs, m.ActionID), append(tools, m.Tool), append(versions, m.ToolVersion)
		arguments, preconditions = append(arguments, string(m.Arguments)), append(preconditions, string(m.Preconditions))
		hashes, keyedHashes = append(hashes, a.Members[i].Hash), append(keyedHashes, a.Members[i].KeyedHash)
	}
	tx.Defer(`INSERT INTO batch_members (approval_id, action_id, tool, tool_version, arguments, preconditions, operation_hash,
			keyed_hash, encrypted, position)
		SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::bytea[]) WITH ORDINALITY`,
		a.ID, actionIDs, tools, versions, arguments, preconditions, hashes, keyedHashes, stored.encryptedMembers)
	return nil
}

// UpdateState stores the status and usage of a locked approval that was open, and wakes those who wait on it.
func UpdateState(tx *database.Tx, a *approval.Approval, was approval.Status) {
	tx.Defer(`UPDATE approvals SET status = `+guarded("$3", "status = $2")+`, expires_at = $4, decided_at = $5, settled_at = $6,
			denied_until = $7, stale_reason = $8, note = $9, used_count = $10, used_total = $11::text::numeric, open_members = $12
		WHERE id = $1`,
		a.ID, string(was), string(a.Status), a.ExpiresAt, a.DecidedAt, a.SettledAt, a.DeniedUntil,
		string(a.StaleReason), a.Note, a.Used.Count, a.Used.Total.String(), a.Used.OpenMembers)
	if was == approval.Pending && a.Status != was {
		deleteAwaited(tx, a)
		tx.Defer(`SELECT pg_notify($1, $2)`, DecidedChannel, a.ID)
	}
	if a.Status == approval.Canceled {
		AddSearchWords(tx, a.ID, a.Note)
	}
	if a.Status == approval.Denied {
		tx.Defer(`INSERT INTO denials (client_id, beneficiary, approval_id, operation_hash)
			SELECT $1::uuid, $2, $3::uuid, $4::text UNION SELECT $1, $2, $3, operation_hash FROM batch_members WHERE approval_id = $3`,
			a.ClientID, deniedFor(a.Origin), a.ID, a.Hash)
	}
}

// deniedFor takes look-alikes of an address for the address, so that one cannot get round a denial.
func deniedFor(origin approval.Origin) string { return strings.ToLower(origin.OnBehalfOf) }

// UpdateRequirement stores the terms of a re-routed approval, and encrypts what they newly mask. A batch's members must be loaded.
func UpdateRequirement(tx *database.Tx, a *approval.Approval, retag bool) error {
	if a.Unreadable {
		return nil // It has kept its terms, and writing would replace the originals with masks.
	}
	stored, err := encryptApproval(tx, a)
	if err != nil {
		return err
	}
	tx.Defer(`UPDATE approvals SET terms = $2, policy_version = $3 WHERE id = $1`, a.ID, toJSON(stored.Requirement), a.Requirement.PolicyVersion)
	if retag {
		tx.Defer(`DELETE FROM approval_tags WHERE number = $1`, a.Number)
		tx.Defer(`INSERT INTO approval_tags SELECT unnest($2::text[]), $1`, a.Number, tagsOf(stored.Approval))
	}
	if a.KeyedHash == "" {
		return nil
	}
	updateContent(tx, a, stored)
	// Members that this transaction reads again must have their keyed hashes.
	return tx.Flush()
}

// UpdateMember stores that an open member was released or spoiled.
func UpdateMember(tx *database.Tx, approvalID string, member *approval.Member) {
	tx.Defer(`UPDATE batch_members SET status = `+guarded("$3", "status = 'open'")+` WHERE approval_id = $1 AND action_id = $2`,
		approvalID, member.ActionID, string(member.Status))
}

// SaveDecisions stores all of an approval's decisions, since a new one can move the others to other seats.
func SaveDecisions(tx *database.Tx, a *approval.Approval) {
	for _, d := range a.Decisions {
		tx.Defer(`INSERT INTO decisions (approval_id, person_id, name, email, verdict, role, role_source, grants,
				policy_version, channel, operation_hash, reason, decided_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
			ON CONFLICT (approval_id, person_id, verdict) DO UPDATE SET role = $6, role_source = $7, grants = $8,
				policy_version = $9, channel = $10, reason = $12, decided_at = $13`,
			a.ID, d.PersonID, d.Name, d.Email, string(d.Choice), d.Role, d.RoleSource, toJSON(d.Grants),
			d.PolicyVersion, string(d.Channel), d.OperationHash, d.Reason, d.DecidedAt)
	}
}

// LiftDenial lets the calls of a denied approval be asked for again.
func LiftDenial(tx *database.Tx, approvalID string) {
	tx.Defer(`UPDATE approvals SET denied_until = NULL WHERE id = $1`, approvalID)
}
