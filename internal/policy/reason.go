package policy

import "regexp"

// ReasonCodeForm describes what ValidReasonCode accepts.
const ReasonCodeForm = "up to 100 letters, digits, '_', '.' and '-'"

var reasonCodePattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,100}$`)

// ValidReasonCode reports whether a code is safe between the colons of the message that gateways parse.
func ValidReasonCode(code string) bool { return reasonCodePattern.MatchString(code) }
