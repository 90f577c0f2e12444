package api_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/testkit/desk"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const allowReads = "rules: [{name: reads, tool: read, effect: allow}]"

func TestAClientThatIsStuckLeavesConnectionsForTheOthers(t *testing.T) {
	t.Parallel()
	const call, retries, connections = `{"tool":"t"}`, 14, 8
	portal := portaltest.Start(t)
	portal.Publish(allowReads)
	stuck, other, dana := portal.Client("stuck"), portal.Client("other"), portal.Approver("dana", "approver")
	id := stuck.Open(call)
	dana.Approve(id)
	dana.Approve(other.Open(call))
	blocker, err := portal.SQL.SQL().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { _ = blocker.Rollback() }()
	_, err = blocker.Exec("SELECT FROM approvals WHERE id = $1 FOR UPDATE", id)
	require.NoError(t, err)

	replies := make(chan portaltest.Reply, retries)
	for range retries {
		go func() { replies <- stuck.Consume(call) }()
	}
	for range retries - connections {
		refused := <-replies
		require.True(t, refused.Problem(http.StatusTooManyRequests, client.CodeRateLimited).Retryable)
		require.Equal(t, "1", refused.Header.Get("Retry-After"))
	}
	stuck.Get("/api/v1/executions").Problem(http.StatusTooManyRequests, client.CodeRateLimited)
	stuck.Check(`{"tool":"read"}`).Released()
	other.Consume(call).Released()

	require.NoError(t, blocker.Rollback())
	var admitted []portaltest.Reply
	for range connections {
		admitted = append(admitted, <-replies)
	}
	require.Equal(t, map[string]int{"200": 1, "already_consumed": connections - 1}, desk.Tallied(admitted))
}

func TestABusyClientThatIsAloneIsNeverRefused(t *testing.T) {
	t.Parallel()
	portal := portaltest.Start(t)
	portal.Publish(allowReads)
	agent := portal.Client("agent")
	replies := desk.InBackground(200, func(i int) portaltest.Reply {
		return agent.Check(fmt.Sprintf(`{"tool":%q,"arguments":{"n":%d}}`, []string{"read", "write"}[i%2], i))
	})
	require.Equal(t, map[string]int{"200": 100, "pending": 100}, desk.Tallied(replies()))
}

// startUpload sends a call's headers and the start of its body, and returns the first reply. That is 100 Continue
// if the portal has begun to read the body.
func startUpload(t *testing.T, portal *portaltest.Portal, key, headers, body string) int {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(portal.Address, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.WriteString(conn, "POST /api/v1/check HTTP/1.1\r\nHost: portal\r\nAuthorization: Bearer "+key+"\r\n"+headers+"\r\n\r\n"+body)
	require.NoError(t, err)
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	return reply.StatusCode
}

func TestBytesAreTakenFromTheShareBeforeTheBodyIsRead(t *testing.T) {
	t.Parallel()
	const large, chunked = "Content-Length: 1048576\r\nExpect: 100-continue", "Transfer-Encoding: chunked"
	chunks := func(body string) string { return fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body) }
	portal := portaltest.Start(t)
	key := portaltest.Decode[client.IssuedKey](portal.Admin.Post("/api/v1/keys", `{"client":"greedy"}`)).Key

	require.Equal(t, http.StatusForbidden, startUpload(t, portal, key, chunked, chunks(bodyOfSize(40_000))))
	require.Equal(t, http.StatusContinue, startUpload(t, portal, key, large, ""))
	require.Equal(t, http.StatusContinue, startUpload(t, portal, key, "Content-Length: 900000\r\nExpect: 100-continue", ""))
	require.Equal(t, http.StatusForbidden, startUpload(t, portal, key, chunked, chunks(`{"tool":"t"}`)))
	require.Equal(t, http.StatusTooManyRequests, startUpload(t, portal, key, large, ""))
	require.Equal(t, http.StatusTooManyRequests, startUpload(t, portal, key, chunked, chunks(bodyOfSize(40_000))))
	portal.Client("other").Check(bodyOfSize(1 << 20)).Refused(client.CodePending)
}
