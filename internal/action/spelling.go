package action

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// Any integer of up to this many digits survives a double.
	safeDigits = 15
	// A number is written without an exponent while that takes no more zeros than these. They are RFC 8785's limits.
	maxTrailingZeros = 21
	maxLeadingZeros  = 5
)

// appendNumber writes the one spelling that all numbers of this value share. Stored hashes depend on it.
func appendNumber(out []byte, text string) []byte {
	if len(text) <= safeDigits && text != "-0" && !strings.ContainsAny(text, ".eE") {
		return append(out, text...)
	}
	n := readNumber(text)
	if value, exact := n.double(); exact {
		return jsontext.AppendFloat(out, value, 64)
	}
	out = append(out, n.sign...)
	switch point := int64(len(n.digits)) + n.exponent; {
	case n.exponent > maxTrailingZeros || point < -maxLeadingZeros:
		return appendScientific(out, text)
	case n.exponent >= 0:
		return append(out, n.digits+strings.Repeat("0", int(n.exponent))...)
	case point > 0:
		return append(out, n.digits[:point]+"."+n.digits[point:]...)
	default:
		return append(out, "0."+strings.Repeat("0", int(-point))+n.digits...)
	}
}

// appendScientific writes a number without its sign, as 1.25e+400. The exponent may be of any length.
func appendScientific(out []byte, text string) []byte {
	mantissa, exponent := cutExponent(text)
	n := readNumber(mantissa)
	out = append(out, n.digits[0])
	if len(n.digits) > 1 {
		out = append(out, "."+n.digits[1:]...)
	}
	exponent = addToInteger(exponent, n.exponent+int64(len(n.digits))-1)
	if exponent[0] != '-' {
		exponent = "+" + exponent
	}
	return append(out, "e"+exponent...)
}

// addToInteger adds a small amount to a decimal integer of any length. math/big would take quadratic time to read it.
func addToInteger(integer string, amount int64) string {
	const fitsWithAmount = 62 // bits
	if small, err := strconv.ParseInt(integer, 10, fitsWithAmount); err == nil {
		return strconv.FormatInt(small+amount, 10)
	}
	sign := ""
	if integer[0] == '-' {
		sign, amount = "-", -amount
	}
	// The leading zero takes a final carry.
	digits := []byte("0" + strings.TrimLeft(integer, "+-"))
	for i := len(digits) - 1; amount != 0; i-- {
		sum := int64(digits[i]-'0') + amount
		digit := (sum%10 + 10) % 10
		digits[i], amount = '0'+byte(digit), (sum-digit)/10
	}
	return sign + strings.TrimLeft(string(digits), "0")
}
