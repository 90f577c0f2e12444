package model

import (
	"encoding/json"
	"fmt"

	"github.com/countersign-portal/countersign/client"
)

const tool = "issue_refund"

func attemptBody(o operation, approvalID string) string {
	body := client.Attempt{Call: wireCall(o), ApprovalID: approvalID, RequireApproval: o.needsPerson}
	if o.noRelease {
		body.Release = new(false)
	}
	if o.member > 0 {
		body.ActionID = fmt.Sprint(o.member)
	}
	return encode(body)
}

func requestBody(o operation) string {
	body := client.Request{Call: wireCall(o), Kind: o.call.kind}
	switch o.call.kind {
	case client.KindBatch:
		body.MaxCount = batchMaxCount
		for i, member := range members {
			body.Members = append(body.Members, client.Member{
				ActionID: fmt.Sprint(i + 1), Tool: tool, Arguments: member.arguments(), Preconditions: preconditions(o.target),
			})
		}
	case client.KindScope:
		var orders []json.RawMessage
		for order := range scopeMaxOrder {
			orders = append(orders, fmt.Append(nil, order+1))
		}
		body.Scope = &client.Scope{
			Tools: []string{tool}, Targets: map[string][]json.RawMessage{"/order": orders},
			MaxCount: scopeMaxCount, MaxTotal: &client.Total{Pointer: "/amount", Value: json.Number(fmt.Sprint(scopeMaxTotal))},
		}
	}
	return encode(body)
}

func wireCall(o operation) client.Call {
	c := o.call
	wire := client.Call{RunID: c.run, OperationKey: c.operationKey, IdempotencyKey: c.idempotencyKey, TTLSeconds: int(o.ttl.Seconds()), Renew: o.renew}
	wire.OnBehalfOf = address(c.behalf)
	if c.kind == client.KindCall {
		wire.Tool, wire.ToolVersion, wire.Arguments, wire.Preconditions = tool, c.version, c.refund.arguments(), preconditions(o.target)
	}
	return wire
}

func voteBody(o operation) string {
	vote := client.Vote{Decision: o.choice, Reason: "because", Remember: o.remember}
	if o.choice == client.Amend {
		vote.Edits = map[string]json.RawMessage{"/amount": fmt.Append(nil, o.amount)}
	}
	return encode(vote)
}

func pauseBody(p pause) string {
	return encode(client.NewPause{Reason: "because", OnBehalfOf: address(p.behalf), Tool: p.tool})
}

func address(person string) string {
	if person == "" {
		return ""
	}
	return person + "@example.com"
}

func (r refund) arguments() json.RawMessage {
	return fmt.Appendf(nil, `{"order":%d,"amount":%d}`, r.order, r.amount)
}

func preconditions(target int) json.RawMessage {
	if target == 0 {
		return nil
	}
	return fmt.Appendf(nil, `{"revision":%d}`, target)
}

func encode[Body any](body Body) string {
	text, _ := json.Marshal(body) // The wire types always encode.
	return string(text)
}
