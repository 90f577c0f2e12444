package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/templates/ui"
)

// LimitsURL is the page of the limits' meters.
const LimitsURL = "/admin/limits"

// Limits is that page.
type Limits struct {
	Layout ui.Layout
	// Key is the text that was searched for in the keys.
	Key    string
	Limits []admin.MeteredLimit
}

func (l Limits) haveKeys() bool {
	return slices.ContainsFunc(l.Limits, func(limit admin.MeteredLimit) bool { return len(limit.By()) > 0 })
}

func describeLimit(limit *policy.Limit) string {
	text := "Counts calls"
	if !limit.CountsCalls() {
		text = "Adds up " + limit.Sum()
	}
	text += " over " + policy.FormatDuration(limit.Per)
	if by := limit.By(); len(by) > 0 {
		text += ", by " + strings.Join(by, " and ")
	}
	if limit.Over == policy.Deny {
		return text + ". A call over the limit is refused."
	}
	return text + ". A call over the limit needs " + approval.DescribeStages(limit.Stages()) + "."
}

func describeLeftOut(limit admin.MeteredLimit) string {
	among := fmt.Sprintf("of %d keys in use", limit.Totals)
	if limit.Totals == admin.MeteredTotals {
		among = fmt.Sprintf("of the %s keys that were used last", grouped(limit.Totals))
	}
	return fmt.Sprintf("These are the %d fullest %s. Search to find another.", len(limit.Meters), among)
}

// meter is one total of a limit.
type meter struct {
	admin.Meter
	limit *policy.Limit
}

func (m meter) figures() string {
	return approval.FormatAmount(m.Used) + " of " + approval.FormatAmount(m.limit.Max)
}

// standing is a word for a total that needs attention, and its tone.
func (m meter) standing() (ui.Tone, string) {
	const nearlyFull = 0.8
	switch {
	case m.Used.GreaterThan(m.limit.Max):
		return ui.Bad, "Over"
	case m.Used.Equal(m.limit.Max):
		return ui.Bad, "Full"
	case ui.Share(m.Used, m.limit.Max) >= nearlyFull:
		return ui.Warn, "Nearly full"
	default:
		return ui.Info, ""
	}
}

func (m meter) plot() plot {
	top, half := decimal.Max(m.Used, m.limit.Max), m.limit.Max.Div(decimal.NewFromInt(2))
	drawn := plot{summary: "Bar chart: how the total built up over the last " + policy.FormatDuration(m.limit.Per) + ", to " + m.figures() + "."}
	marks := []decimal.Decimal{decimal.Zero, half, m.limit.Max}
	// A total far over its limit would crowd those labels together.
	if ui.Share(half, top) < 0.15 {
		marks = []decimal.Decimal{decimal.Zero, top}
	}
	for _, value := range marks {
		drawn.ticks = append(drawn.ticks, tick{shortAmount(value), ui.Share(value, top)})
	}
	for _, step := range m.Steps {
		drawn.bars = append(drawn.bars, bar{
			when:    step.End.UTC().Format(m.timeFormat()),
			figures: "added " + approval.FormatAmount(step.Added) + ", making " + approval.FormatAmount(step.Total),
			levels:  []level{{"muted", ui.Share(step.Total.Sub(step.Added), top)}, {"info", ui.Share(step.Total, top)}},
		})
	}
	return drawn
}

func (m meter) timeFormat() string {
	switch {
	case m.limit.Per < 30*time.Minute:
		return "15:04:05"
	case m.limit.Per < 72*time.Hour:
		return "15:04"
	default:
		return "2 Jan"
	}
}

// shortAmount has three figures at most, to fit beside an axis.
func shortAmount(amount decimal.Decimal) string {
	value := amount.InexactFloat64()
	for _, unit := range []string{"", "k", "M", "B", "T"} {
		if value < 999.5 {
			return fmt.Sprintf("%.3g%s", value, unit)
		}
		value /= 1000
	}
	return fmt.Sprintf("%.0e", amount.InexactFloat64())
}
