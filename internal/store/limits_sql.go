package store

import (
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/internal/policy"
)

// A total is read without a lock, and checked again by the statement that adds to it. The SQL functions are in the
// migration that made limit_entries.

const matchPurpose secret.Purpose = "subject or total"

// KeyedMatch gives a match the identities under which its subject and totals are stored.
func KeyedMatch(keys *secret.Keyring, match approval.RuleMatch) approval.RuleMatch {
	return match.Keyed(func(digest string) string { return hex.EncodeToString(keys.MAC(matchPurpose, []byte(digest))[:16]) })
}

// selectTotals gives the state of each total as JSON. It needs clock.now, and totalsArgs.
const selectTotals = `(SELECT json_object_agg(id, json_build_object('used', used::text, 'charged', charged::text, 'wait',
		CASE WHEN used > room::numeric AND room::numeric >= 0 THEN limit_wait(id, clock.now - per, per, room::numeric) ELSE 0 END))
	FROM unnest(@totals::text[], @windows::interval[], @rooms::text[]) wanted (id, per, room), limit_total(id, clock.now - per))`

// mayHold is a condition on "approvals a": a standing denial that may be on the call's subject. A batch of several
// tools has none of its own. It needs clock.now.
const mayHold = `a.client_id = @client_id AND a.denied_until > clock.now AND a.kind <> 'scope' AND a.amended_to IS NULL
	AND lower(a.tool) IN (lower(@tool), '') AND (a.subject_key IN (@subject_key, '') OR @subject_key = '' OR a.terms ->> 'subject_source' IS DISTINCT FROM @subject_source)`

// totalsArgs names each total once. With withWait, a limit that denies also says how long a single call must wait for room.
func totalsArgs(charges []approval.Charge, withWait bool) database.Args {
	var (
		totals, rooms []string
		windows       []time.Duration
		named         = map[string]bool{}
	)
	for _, charge := range charges {
		// No wait is worked out for -1.
		room := "-1"
		if withWait && charge.Limit.Over == policy.Deny {
			room = charge.Limit.Max.Sub(charge.Amount).String()
		}
		if !named[charge.Total] {
			totals, windows, rooms = append(totals, charge.Total), append(windows, charge.Limit.Per), append(rooms, room)
		}
		named[charge.Total] = true
	}
	return database.Args{"totals": totals, "windows": windows, "rooms": rooms}
}

type totalsColumn struct {
	jsonColumn[map[string]struct {
		Used, Charged decimal.Decimal
		Wait          int
	}]
}

func (c *totalsColumn) scan(row pgx.Row) error { return row.Scan(c) }

func (c *totalsColumn) totals() approval.Totals {
	totals := make(approval.Totals, len(c.V))
	for id, total := range c.V {
		totals[id] = approval.LimitTotal{Used: total.Used, Charged: total.Charged, RoomIn: time.Duration(total.Wait) * time.Second}
	}
	return totals
}

// ReadMatchFacts fills in the facts that can be read only once the policy has been applied: the totals that the call
// would be charged to, and the denials that may hold it. facts needs its Now and its keyed Match.
func ReadMatchFacts(tx *database.Tx, attempt *approval.Attempt, facts *approval.Facts) error {
	var (
		totals  totalsColumn
		denials []approvalRow
		batch   pgx.Batch
	)
	const clock = ` (SELECT @now::timestamptz AS now) clock`
	if len(facts.Match.Charges) > 0 {
		args := totalsArgs(facts.Match.Charges, attempt.Kind == approval.Single)
		args["now"] = facts.Now
		batch.Queue(`SELECT `+selectTotals+` FROM`+clock, args).QueryRow(totals.scan)
	}
	if subject := facts.Match.Subject; facts.Match.MayBeHeld {
		args := database.Args{
			"now": facts.Now, "client_id": attempt.ClientID, "tool": attempt.Tool, "subject_key": subject.Key, "subject_source": subject.Source,
		}
		collect(batch.Queue(`SELECT `+approvalColumns+` FROM approvals a,`+clock+` WHERE `+mayHold+` ORDER BY a.number DESC`, args), &denials)
	}
	if batch.Len() == 0 {
		return nil
	}
	if err := tx.Send(&batch); err != nil {
		return fmt.Errorf("read a call's totals and holds: %w", err)
	}
	facts.Totals, facts.Denials = totals.totals(), approvalsOf(tx.DataKeys(), denials)
	for _, denied := range facts.Denials {
		if err := LoadMembers(tx, denied); err != nil {
			return err
		}
	}
	return nil
}

// ChargeLimits adds a release to its totals. It must be the transaction's last write, because it takes the lock that all
// charges share. If the commit then fails with RoomTaken, the call must be judged again.
func ChargeLimits(tx *database.Tx, e *approval.Execution, facts approval.Facts) {
	var charges limitCharges
	charges.add(e, facts)
	charges.write(tx)
}

// limitCharges has a list for each argument of charge_limit.
type limitCharges struct {
	totals, limits, keys, amounts, executions []string
	releasedAt                                []time.Time
	highest                                   []*string
}

func (c *limitCharges) add(e *approval.Execution, facts approval.Facts) {
	for _, charge := range facts.Match.Charges {
		if charge.Amount.IsZero() {
			continue
		}
		// A call that the judge released although it was over has no bound to keep to.
		var highest *string
		if total := facts.Totals[charge.Total]; !facts.Totals.Over(charge) {
			highest = new(total.Charged.Add(charge.Limit.Max).Sub(total.Used).String())
		}
		c.totals, c.limits, c.keys = append(c.totals, charge.Total), append(c.limits, charge.Limit.ID), append(c.keys, charge.Key)
		c.amounts, c.executions = append(c.amounts, charge.Amount.String()), append(c.executions, e.ID)
		c.releasedAt, c.highest = append(c.releasedAt, e.ReleasedAt), append(c.highest, highest)
	}
}

func (c *limitCharges) write(tx *database.Tx) {
	if len(c.totals) > 0 {
		tx.Defer(`SELECT charge_limit(unnest($1::text[]), unnest($2::text[]), unnest($3::text[]), unnest($4::text[])::numeric,
			unnest($5::text[])::uuid, unnest($6::timestamptz[]), unnest($7::text[])::numeric)`,
			c.totals, c.limits, c.keys, c.amounts, c.executions, c.releasedAt, c.highest)
	}
}

// RoomTaken reports whether a release failed because racing calls took its room under a limit.
func RoomTaken(err error) bool {
	const raisedByChargeLimit = "CS002"
	failed, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failed.Code == raisedByChargeLimit
}
