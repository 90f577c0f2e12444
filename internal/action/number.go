package action

import (
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

const (
	// No double needs more digits than this.
	doubleDigits = 17
	// Arithmetic on decimals costs more than their length and exponent, so both are bounded. Every double fits.
	maxDecimalScale = 400
)

// number is a decimal value in the one form that equal values share: digits × 10^exponent, with no zero at either
// end of digits. Zero is the zero number.
type number struct {
	sign     string
	digits   string
	exponent int64
}

// readNumber takes a JSON number apart without arithmetic. An exponent past 32 bits is clamped, which leaves it far
// outside what a double or Decimal accepts.
func readNumber(text string) number {
	var n number
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		n.sign, text = "-", rest
	}
	text, exponent := cutExponent(text)
	n.exponent, _ = strconv.ParseInt(exponent, 10, 32)
	whole, fraction, _ := strings.Cut(text, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	if padded == "" {
		return number{}
	}
	n.digits = strings.TrimRight(padded, "0")
	n.exponent += int64(len(padded) - len(n.digits) - len(fraction))
	return n
}

func cutExponent(text string) (mantissa, exponent string) {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		return text[:at], text[at+1:]
	}
	return text, "0"
}

func (n number) String() string {
	return n.sign + "0" + n.digits + "e" + strconv.FormatInt(n.exponent, 10)
}

// double returns the double whose shortest spelling has n's value, if there is one.
func (n number) double() (float64, bool) {
	if len(n.digits) > doubleDigits {
		return 0, false
	}
	value, err := strconv.ParseFloat(n.String(), 64)
	return value, err == nil && readNumber(strconv.FormatFloat(value, 'e', -1, 64)) == n
}

func (j JSON) isNumber() bool { return j != "" && (j[0] == '-' || j[0] >= '0' && j[0] <= '9') }

// Decimal returns a number's exact value. It is false for any other kind, and for a number with more than 400
// significant digits or an exponent past ±400.
func (j JSON) Decimal() (decimal.Decimal, bool) {
	if !j.isNumber() {
		return decimal.Decimal{}, false
	}
	n := readNumber(string(j))
	if len(n.digits) > maxDecimalScale || max(n.exponent, -n.exponent) > maxDecimalScale {
		return decimal.Decimal{}, false
	}
	value, err := decimal.NewFromString(n.String())
	return value, err == nil
}

// Double returns a number as the double that prints as the same value, and false if every double would round it.
func (j JSON) Double() (float64, bool) {
	if !j.isNumber() {
		return 0, false
	}
	return readNumber(string(j)).double()
}
