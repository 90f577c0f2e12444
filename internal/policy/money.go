package policy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"golang.org/x/text/currency"
)

const notMoney = "unknown currency"

var (
	// ISO 4217's exceptions to two digits. The currency package has the digits that people display, which differ.
	minorDigits = map[string]int{
		"BIF": 0, "CLP": 0, "DJF": 0, "GNF": 0, "ISK": 0, "JPY": 0, "KMF": 0, "KRW": 0, "PYG": 0,
		"RWF": 0, "UGX": 0, "UYI": 0, "VND": 0, "VUV": 0, "XAF": 0, "XOF": 0, "XPF": 0,
		"BHD": 3, "IQD": 3, "JOD": 3, "KWD": 3, "LYD": 3, "OMR": 3, "TND": 3,
		"CLF": 4, "UYW": 4,
	}
	// These were issued after the currency package's table was made.
	recentCurrencies = []string{"MRU", "SLE", "UYW", "VED", "VES", "XCG", "ZWG"}
	symbols          = map[string]string{"GBP": "£", "USD": "$", "EUR": "€", "JPY": "¥", "INR": "₹"}
)

// money formats a count of minor units. An unknown currency is an error: a guessed decimal point would mislead.
func money(minor, currencyCode ref.Val) ref.Val {
	amount, isInt := minor.(types.Int)
	text, isString := currencyCode.(types.String)
	if !isInt || !isString {
		return types.NoSuchOverloadErr()
	}
	code := strings.ToUpper(string(text))
	if _, err := currency.ParseISO(code); err != nil && !slices.Contains(recentCurrencies, code) {
		return types.NewErrFromString(notMoney)
	}
	places, unusual := minorDigits[code]
	if !unusual {
		places = 2
	}
	digits, negative := strings.CutPrefix(strconv.FormatInt(int64(amount), 10), "-")
	digits = strings.Repeat("0", max(0, places+1-len(digits))) + digits
	point := len(digits) - places
	if places > 0 {
		digits = digits[:point] + "." + digits[point:]
	}
	formatted := cmp.Or(symbols[code], code+" ") + GroupThousands(digits)
	if negative {
		formatted = "-" + formatted
	}
	return types.String(formatted)
}

// GroupThousands puts commas into a decimal number that has no sign.
func GroupThousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
