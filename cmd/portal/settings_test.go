package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEverySettingAndMarksTheSecrets(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/settings.md")
	require.NoError(t, err)
	documented, actual := map[string]bool{}, map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(PORTAL_\\w+)`( 🔒)?").FindAllSubmatch(manual, -1) {
		documented[string(row[1])] = row[2] != nil
	}
	for _, flag := range kong.Must(&serveCommand{}, kong.NoDefaultHelp()).Model.Flags {
		actual[flag.Envs[0]] = flag.Tag.Has("secret")
	}
	require.Equal(t, actual, documented)
}

func TestEverySettingThatCannotBeReadIsNamedOnce(t *testing.T) {
	bad := map[string]string{
		"PORTAL_MAX_PENDING": "lots", "PORTAL_AUTHORITY_MAX_AGE": "5", "PORTAL_LOG_LEVEL": "loud", "PORTAL_SECRET_KEY_FILE": "missing",
	}
	for variable, value := range bad {
		t.Setenv(variable, value)
	}
	_, err := kong.Must(&commands{}, kong.Vars{"version": ""}).Parse([]string{"serve"})
	require.Error(t, err)
	report := withOtherBadSettings(err).Error()
	require.Len(t, strings.Split(report, "\n"), len(bad), report)
	for variable := range bad {
		require.Contains(t, report, variable)
	}
}
