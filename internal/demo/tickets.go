package demo

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/demo/refunds"
)

// order puts a paid order into the refund service. Each round has ten numbers of its own.
func (a *agent) order(number, round int, capturedPence int64) string {
	id := fmt.Sprintf("ord_%d", number+10*round)
	a.service.PutOrder(refunds.Order{ID: id, CapturedMinor: capturedPence, Currency: "GBP"})
	return id
}

func ticket(orderID, prompt string, evidence ...client.Evidence) client.Call {
	return client.Call{ClientProfile: "Support.Refunds", OnBehalfOf: "dana@example.com", RunID: "run_" + orderID, Prompt: prompt, Evidence: evidence}
}

func (a *agent) smallRefund(ctx context.Context) {
	order := a.order(4470, 0, 3600)
	_ = a.refund(ctx, ticket(order, "Refund the delivery charge."), GBP(499, order), "an approver")
}

// runOfSmallRefunds uses most of the policy's daily limit. Each refund is small enough to need nobody.
func (a *agent) runOfSmallRefunds(ctx context.Context) {
	for number := 4460; number < 4464; number++ {
		_ = a.missingPart(ctx, a.order(number, 0, 8000))
	}
}

// oneRefundTooMany is like those before it, but it would go over the daily limit.
func (a *agent) oneRefundTooMany(ctx context.Context, round int) error {
	return a.missingPart(ctx, a.order(4478, round, 8000))
}

func (a *agent) missingPart(ctx context.Context, order string) error {
	call := ticket(order, "Refund 20.00 GBP for a part that was missing from the box.")
	return a.refund(ctx, call, GBP(2000, order), "an approver, since small refunds are limited to 100.00 GBP a day")
}

func (a *agent) forbiddenCall(ctx context.Context) {
	call := ticket("cus_2210", "The customer asked to close their account.")
	call.Tool, call.Arguments = "delete_customer", json.RawMessage(`{"customer_id":"cus_2210"}`)
	_, err := a.Portal.Check(ctx, client.Attempt{Call: call})
	_ = a.tell(ctx, "Delete customer cus_2210", "released", client.Result{}, err)
}

func (a *agent) damagedItem(ctx context.Context, round int) error {
	refund := GBP(4500, a.order(4471, round, 12000))
	refund.CardNumber = "4242424242424242"
	call := ticket(refund.OrderID, "Refund 45.00 GBP for a damaged item. The rest of the order arrived intact.",
		client.Evidence{Label: "Customer's message", Text: "The teapot arrived with a cracked lid. The cups are fine, but I would like a refund for the pot."})
	call.IdempotencyKey = "rfd-" + refund.OrderID + "-1"
	return a.refund(ctx, call, refund, "a support lead")
}

func (a *agent) lostFreight(ctx context.Context, round int) error {
	refund := GBP(89000, a.order(4472, round, 89000))
	call := ticket(refund.OrderID, "Refund the whole order: the carrier has lost it.",
		client.Evidence{Label: "Carrier's reply", Text: "We have closed the trace on this consignment and now consider it lost."})
	return a.refund(ctx, call, refund, "a support lead, then finance")
}

func (a *agent) lateDeliveries(ctx context.Context, round int) error {
	members := []Refund{GBP(3000, a.order(4473, round, 15000)), GBP(2800, a.order(4474, round, 14000)), GBP(5200, a.order(4475, round, 26000))}
	const label = "Batch of 3 refunds"
	batch, err := a.Batch(ctx, ticket(members[0].OrderID, "Refund a fifth of each order that missed its promised delivery date."), members...)
	if err != nil {
		return a.tell(ctx, label, "", client.Result{}, err)
	}
	return a.several(ctx, label, batch, members...)
}

// outageGoodwill's third refund is past the scope's total, to show the cap at work.
func (a *agent) outageGoodwill(ctx context.Context, round int) error {
	first, second := a.order(4476, round, 20000), a.order(4477, round, 20000)
	scope := Scope(ticket(first, "Let me settle with the two customers whom the checkout outage overcharged, as they reply."), 10000, first, second)
	return a.several(ctx, "Scope of up to 100.00 GBP", scope, GBP(4000, first), GBP(3500, second), GBP(3000, first))
}
