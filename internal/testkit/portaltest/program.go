package portaltest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity/signin"
)

// StartProgram is StartOn for a portal command that may be of another version. Of its App, only the addresses are set.
func StartProgram(t testing.TB, program, databaseURL string, configure ...func(*app.Settings)) *Portal {
	t.Helper()
	p := prepare(t, databaseURL)
	for _, change := range configure {
		change(&p.Settings)
	}
	address := serve(t, program, p.Settings).Address
	p.App = &app.App{Address: address, InternalAddress: address}
	p.URL = "http://" + address
	p.Provider.AllowRedirect(p.URL + signin.CallbackPath)

	created := Run(t, commandOf(program, Environment(p.Settings), "keys", "create", "operator", "--admin"))
	require.Zero(t, created.Code, created.Stderr)
	p.Admin = p.Nobody()
	p.Admin.Bearer = strings.TrimSpace(created.Stdout)
	return p
}
