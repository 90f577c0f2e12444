package gate

import (
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"sync"
	"time"

	"github.com/countersign-portal/countersign/client/receipt"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

const (
	receiptPurpose  secret.Purpose = "receipts"
	receiptLifetime                = 5 * time.Minute
)

// Receipts signs releases for their targets. It derives its keys when they are first needed.
type Receipts struct {
	issuer string
	signer func() ed25519.PrivateKey
	// PublicKeys returns the present key, and then the old ones.
	PublicKeys func() receipt.KeySet
}

// NewReceipts signs as the portal at this URL.
func NewReceipts(url string, keys *secret.Keyring) *Receipts {
	return &Receipts{
		issuer: url,
		signer: sync.OnceValue(func() ed25519.PrivateKey { return keys.SigningKey(receiptPurpose) }),
		PublicKeys: sync.OnceValue(func() (set receipt.KeySet) {
			for _, key := range keys.PublicKeys(receiptPurpose) {
				set.Keys = append(set.Keys, receipt.NewKey(key))
			}
			return set
		}),
	}
}

// sign makes the receipt of a release. The ID, the audience and the deadline
// come from the stored release, so a replay keeps them.
func (r *Receipts) sign(j approval.Judgement, attempt *approval.Attempt) (string, error) {
	release := j.Release
	return receipt.Sign(r.signer(), receipt.Claims{
		Issuer: r.issuer, Audience: release.Audience, ExecutionID: release.ID, Expires: release.ReleasedAt.Add(receiptLifetime).Unix(),
		Basis: basisOf(release, j.Approval), Client: attempt.Client, ClientProfile: attempt.ClientProfile, OnBehalfOf: attempt.OnBehalfOf,
		Tool: attempt.Tool, ToolVersion: attempt.ToolVersion, OperationHash: attempt.Hash,
		IdempotencyKey: cmp.Or(attempt.IdempotencyKey, release.ID), Preconditions: json.RawMessage(cmp.Or(attempt.Preconditions, "{}")),
		PolicyVersion: release.PolicyVersion, ApprovalID: release.ApprovalID, Approvers: append([]string{}, j.Approvers...),
	})
}

func basisOf(release *approval.Execution, under *approval.Approval) receipt.Basis {
	switch {
	case release.Observed:
		return receipt.Observed
	case release.ApprovalID == "":
		return receipt.ByRule
	case under.Kind == approval.Scoped:
		return receipt.ByScope
	default:
		return receipt.ByApproval
	}
}
