// Package upgrade_test starts today's portal on what a released one stored. testdata holds that, and what wrote it.
package upgrade_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/testkit/pgtest"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

const release = "testdata/a5826ec/"

// upgraded is a portal on the released data, at the moment when that was recorded. The maps are by the name of a case.
type upgraded struct {
	*portaltest.Portal `json:"-"`
	Now                time.Time
	Bodies             map[string]string
	Approvals          map[string]client.Approval
	Executions         map[string]string
	Secrets            map[string]string

	t           *testing.T
	agent, lead portaltest.Caller
}

// restoredDatabase returns the URL of a database into which a dump of the released data has been loaded.
func restoredDatabase(t *testing.T) string {
	t.Helper()
	url := pgtest.EmptyURL(t)
	output, err := exec.Command(tools.Path(t, "psql"), "--quiet", "--set=ON_ERROR_STOP=1", "--file="+release+"database.sql", url).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return url
}

// releasedDatabase stands for the database that the release served. It lacks the trace by which the portal knows a
// loaded dump: that one transaction wrote the rows of all the migrations.
func releasedDatabase(t *testing.T) string {
	t.Helper()
	url := restoredDatabase(t)
	require.NoError(t, pgtest.Connect(t, url).Query(t.Context()).Exec("UPDATE goose_db_version SET tstamp = tstamp WHERE version_id = 11").Error)
	return url
}

func upgrade(t *testing.T, configure ...func(*app.Settings)) *upgraded {
	t.Helper()
	return upgradeOn(t, releasedDatabase(t), configure...)
}

func upgradeOn(t *testing.T, url string, configure ...func(*app.Settings)) *upgraded {
	t.Helper()
	u := &upgraded{t: t}
	described, err := os.ReadFile(release + "record.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(described, u))

	db := pgtest.Connect(t, url).Query(t.Context())
	require.NoError(t, db.Exec("ALTER SEQUENCE portal_clock_offset MINVALUE -9000000000000000000").Error)
	require.NoError(t, db.Exec("SELECT setval('portal_clock_offset', ?)", time.Until(u.Now).Microseconds()).Error)
	u.Portal = portaltest.StartOn(t, url, append(configure, func(s *app.Settings) {
		// The same provider, which this run finds at another port.
		require.NoError(t, db.Exec("UPDATE people SET issuer = ? WHERE issuer LIKE 'http%'", s.OIDC.Issuer).Error)
		s.SCIMToken = u.Secrets["SCIM token"]
	})...)
	u.agent, u.lead = u.holder("agent key"), u.Nobody().With("Cookie", u.Secrets["lead's session cookie"])
	return u
}

func (u *upgraded) holder(secret string) portaltest.Caller {
	caller := u.Nobody()
	caller.Bearer = u.Secrets[secret]
	require.NotEmpty(u.t, caller.Bearer)
	return caller
}

func (u *upgraded) id(name string) string { return u.Approvals[name].ApprovalID }

// again sends a case's call to /check, after replacing pairs of texts in it.
func (u *upgraded) again(name string, pairs ...string) portaltest.Reply {
	return u.agent.Check(strings.NewReplacer(pairs...).Replace(u.Bodies[name]))
}

func (u *upgraded) get(secret, path string) portaltest.Reply {
	u.t.Helper()
	return u.holder(secret).Get("/api/v1" + path).Want(http.StatusOK)
}

// compact undoes the indentation of record.json.
func compact(t *testing.T, value json.RawMessage) json.RawMessage {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return text
}
