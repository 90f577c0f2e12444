package approval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

func FuzzAnEditChangesOnlyWhatItMay(f *testing.F) {
	const call = `{"_paths":["/x"],"amount":1,"amount2":2,"to":{"a/b":[1,{"c":2}],"pin":"1234"}}`
	for _, edit := range [][2]string{
		{"/amount", "4e1"}, {"/amount2", "3"}, {"/to/a~1b/1/c", `{"d":[]}`}, {"/to/a~1b/-", "3"}, {"/to/new", "null"}, {"/to/PIN", "1"}, {"/to", "{}"},
	} {
		f.Add(call, edit[0], edit[1])
	}
	f.Fuzz(func(t *testing.T, sent, pointer, written string) {
		arguments, _ := action.Canonical([]byte(sent))
		value, err := action.Canonical([]byte(written))
		if !arguments.IsObject() || err != nil {
			return
		}
		a := &approval.Approval{
			Request:     approval.Request{Kind: approval.Single, Call: approval.Call{Tool: "pay", Arguments: arguments}},
			Requirement: approval.Requirement{Editable: []string{"/amount", "/to"}, Redact: []string{"/to/pin"}},
		}
		edited, err := a.Edited(approval.Edits{pointer: value})
		require.Equal(t, arguments, a.Arguments)
		if err != nil {
			require.True(t, problem.Is(err, problem.Invalid), err)
			return
		}
		key, _, _ := strings.Cut(pointer[1:], "/")
		require.Contains(t, []string{"amount", "to"}, key)
		require.Equal(t, arguments.Without("_paths").Without(key), edited.Arguments.Without(key))
		at := func(in action.JSON, pointer string) action.JSON {
			found, _ := in.At(pointer)
			return found
		}
		require.Equal(t, value, at(edited.Arguments, pointer))
		require.Equal(t, at(arguments, "/to/pin"), at(edited.Arguments, "/to/pin"), "a masked value was changed")
		require.Equal(t, action.OperationHash("", "pay", edited.Arguments), edited.Hash)
		if old := at(arguments, pointer); old != "" {
			undone, _ := edited.Arguments.With(pointer, old)
			require.Equal(t, arguments.Without("_paths"), undone)
		}
	})
}
