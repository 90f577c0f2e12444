package store

import (
	"cmp"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"gorm.io/gorm/clause"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/platform/secret"
)

// Each client keeps its latest refused calls, up to both of these.
const (
	MaxRefusedCalls = 1000
	MaxRefusedBytes = 16 << 20
)

const refusedCallContent secret.Purpose = "refused call"

// RefusedCall is a call that the gate refused.
type RefusedCall struct {
	ID            string
	Number        int64 `gorm:"->"`
	ClientID      string
	ClientName    string
	ClientProfile string
	OnBehalfOf    string
	RunID         string
	TraceID       string
	Tool          string
	Code          problem.Code
	Rule          string
	Subject       string
	SubjectKey    string
	Asked         bool
	ByPolicy      bool
	// Content is a refusedContent as JSON, masked. Encrypted holds the original where that differs.
	Content   string
	Encrypted []byte
	Bytes     int
	RefusedAt time.Time
	// Preview is a short line about the masked arguments.
	Preview string
	// Tags and Words are what lists find the call by. They are written and never read.
	Tags, Words string `gorm:"->:false;<-"`
}

// refusedContent is the rest of what a policy's answer to a request depends on.
type refusedContent struct {
	Kind         approval.Kind        `json:"kind"`
	OperationKey string               `json:"operation_key,omitzero"`
	ReasonCode   string               `json:"reason_code,omitzero"`
	TTLSeconds   int                  `json:"ttl_seconds,omitzero"`
	Call         refusedContentCall   `json:"call"`
	Members      []refusedContentCall `json:"members,omitzero"`
	Scope        *approval.Scope      `json:"scope,omitzero"`
}

type refusedContentCall struct {
	ActionID    string       `json:"action_id,omitzero"`
	Tool        string       `json:"tool"`
	ToolVersion string       `json:"tool_version,omitzero"`
	Values      originalCall `json:"values"`
	Order       action.Order `json:"order,omitzero"`
}

func refusedContentOf(r *approval.Request) refusedContent {
	content := refusedContent{
		Kind: r.Kind, OperationKey: r.OperationKey, ReasonCode: r.ReasonCode, TTLSeconds: int(r.TTL / time.Second), Scope: r.Scope,
		Call: refusedContentCall{Tool: r.Tool, ToolVersion: r.ToolVersion, Values: originalOf(r.Call), Order: r.Order},
	}
	for _, m := range r.Members {
		content.Members = append(content.Members, refusedContentCall{m.ActionID, m.Tool, m.ToolVersion, originalOf(m.Call), m.Order})
	}
	return content
}

func (a refusedContentCall) call() approval.Call {
	act := approval.Call{Tool: a.Tool, ToolVersion: a.ToolVersion, Order: a.Order}
	a.Values.restore(&act)
	return act
}

// Request returns the call, masked.
func (c RefusedCall) Request() (approval.Request, error) {
	var content refusedContent
	if err := json.Unmarshal([]byte(c.Content), &content); err != nil {
		return approval.Request{}, fmt.Errorf("read refused call %s: %w", c.ID, err)
	}
	request := approval.Request{
		Origin: approval.Origin{
			ClientID: c.ClientID, Client: c.ClientName, ClientProfile: c.ClientProfile, OnBehalfOf: c.OnBehalfOf, RunID: c.RunID,
			OperationKey: content.OperationKey, TraceID: c.TraceID,
		},
		Call: content.Call.call(), Kind: content.Kind, Scope: content.Scope, ReasonCode: content.ReasonCode,
		TTL: time.Duration(content.TTLSeconds) * time.Second,
	}
	for _, m := range content.Members {
		request.Members = append(request.Members, approval.Member{ActionID: m.ActionID, Call: m.call()})
	}
	return request, nil
}

// InsertRefusedCall keeps an attempt, masked by redact, and drops its client's oldest ones that no longer fit.
func InsertRefusedCall(tx *database.Tx, attempt *approval.Attempt, code problem.Code, rule string, subject approval.Subject, redact []string, facts approval.Facts) error {
	row := RefusedCall{
		ID: uuid.NewString(), ClientID: attempt.ClientID, ClientName: attempt.Client, ClientProfile: attempt.ClientProfile,
		OnBehalfOf: attempt.OnBehalfOf, RunID: attempt.RunID, TraceID: attempt.TraceID, Tool: attempt.Tool, Code: code, Rule: rule,
		Subject: subject.Text, SubjectKey: subject.Key,
		Asked: attempt.AsksForPerson(), ByPolicy: attempt.RefusedByPolicy(code), RefusedAt: facts.Now,
	}
	masked := attempt.Masked(redact)
	row.Preview = masked.ArgumentsPreview()
	row.Tags, row.Words = setOf(madeForTags(facts.Requester.PersonID, attempt.OnBehalfOf)), callWords(masked)
	content, err := json.Marshal(refusedContentOf(masked))
	if err == nil && !attempt.SameContent(masked) {
		row.Encrypted, err = encrypt(tx.DataKeys(), refusedCallContent, row.ID, refusedContentOf(&attempt.Request))
	}
	if err == nil {
		row.Content, row.Bytes = string(content), len(content)+len(row.Encrypted)
		err = cmp.Or(tx.Query().Create(&row).Error, trimRefusedCalls(tx, row.ClientID))
	}
	if err != nil {
		return fmt.Errorf("keep a refused call: %w", err)
	}
	return nil
}

// trimRefusedCalls skips rows that another refusal is deleting, so that refusals never wait for each other.
func trimRefusedCalls(tx *database.Tx, clientID string) error {
	newestFirst := tx.Query().Model(&RefusedCall{}).Where("client_id = ?", clientID).
		Select("number, count(*) OVER (ORDER BY number DESC) AS calls, sum(bytes) OVER (ORDER BY number DESC) AS bytes")
	newestSurplus := tx.Query().Table("(?) kept", newestFirst).Where("calls > ? OR bytes > ?", MaxRefusedCalls, MaxRefusedBytes).Select("max(number)")
	_, err := deleteRefusedCalls(tx, "client_id = ? AND number <= (?)", clientID, newestSurplus)
	return err
}

// EraseRefusedCalls deletes the calls that were refused by a time, and counts them.
func EraseRefusedCalls(tx *database.Tx, refusedBy time.Time) (int, error) {
	count, err := deleteRefusedCalls(tx, "refused_at <= ?", refusedBy)
	if err != nil {
		return 0, fmt.Errorf("erase refused calls: %w", err)
	}
	return count, nil
}

func deleteRefusedCalls(tx *database.Tx, condition string, args ...any) (int, error) {
	unlocked := tx.Query().Model(&RefusedCall{}).Where(condition, args...).Select("id").
		Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
	deleted := tx.Query().Where("id = ANY (ARRAY(?))", unlocked).Delete(&RefusedCall{})
	return int(deleted.RowsAffected), deleted.Error
}
