package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// withOtherBadSettings adds each of the command's variables that cannot be read, since kong stops at the first fault.
func withOtherBadSettings(first error) error {
	parse, ok := errors.AsType[*kong.ParseError](first)
	if !ok || parse.Context == nil {
		return first
	}
	var others []error
	for _, flag := range parse.Context.Flags() {
		_, badFile := secretFromFile(parse.Context, nil, flag)
		others = append(others, flag.Reset(), badFile)
	}
	others = slices.DeleteFunc(others, func(err error) bool { return err == nil || strings.Contains(first.Error(), err.Error()) })
	return errors.Join(first, errors.Join(others...))
}
