package approval

import (
	"fmt"

	"github.com/shopspring/decimal"

	"github.com/countersign-portal/countersign/internal/policy"
)

// WhyAsked has a sentence for each reason, beyond its rules, that a request needs people.
func (r Requirement) WhyAsked() (sentences []string) {
	if len(r.HeldBy()) > 0 {
		sentences = append(sentences, "Held: a call on the same subject had been denied, so its approvers are asked.")
	}
	for _, name := range r.LimitsOver() {
		sentences = append(sentences, fmt.Sprintf("Over the limit %q, so its approvers are asked.", name))
	}
	return sentences
}

// Label names the total.
func (u LimitUse) Label() string {
	if u.Key == "" {
		return u.Name
	}
	return u.Name + " (" + u.Key + ")"
}

// Figures says how the request stands against the total.
func (u LimitUse) Figures() string {
	if u.Masked {
		stands := map[bool]string{true: "goes over", false: "stays within"}[u.Over()]
		return fmt.Sprintf("The amounts are masked. This %s the limit of %s in %s.", stands, FormatAmount(u.Max), policy.FormatDuration(u.Per))
	}
	figures := fmt.Sprintf("%s of %s used in %s. This adds %s", FormatAmount(u.Used), FormatAmount(u.Max), policy.FormatDuration(u.Per), FormatAmount(u.Amount))
	left := u.Max.Sub(u.Used).Sub(u.Amount)
	if u.Over() {
		return figures + ", which goes " + FormatAmount(left.Neg()) + " over."
	}
	return figures + ", which leaves " + FormatAmount(left) + "."
}

// FormatAmount writes an amount, zero or more, exactly and with its thousands apart.
func FormatAmount(amount decimal.Decimal) string { return policy.GroupThousands(amount.String()) }
