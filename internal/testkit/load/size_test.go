package load_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const mebibyte = 1 << 20

func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func member(i int) string {
	return fmt.Sprintf(`"action_id":"a%d","tool":"issue_refund","arguments":{"order_id":"ord%[1]d","amount_minor":4500}`, i)
}

func batchOf(run string, members int) string {
	return fmt.Sprintf(`{"kind":"batch","run_id":%q,"members":[%s]}`, run, joined(members, func(i int) string { return "{" + member(i) + "}" }))
}

func BenchmarkSize(b *testing.B) {
	r := startRig(b)
	c := r.dial(r.address)
	call := func(tenths, round int) float64 {
		line := func(i int) string { return fmt.Sprintf(`{"sku":"sku%06d","price":12.5}`, i) }
		lines := joined(tenths*(mebibyte-200)/10/(len(line(0))+1), line)
		body := fmt.Sprintf(`{"tool":"issue_refund","arguments":{"order_id":"ord%d","lines":[%s]}}`, round, lines)
		return millisecondsOf(func() {
			r.approve(c, r.open(c, body))
			r.consume(c, body)
		})
	}
	batch := func(tenths, round int) float64 {
		run := fmt.Sprint("run", tenths, "-", round)
		return millisecondsOf(func() {
			id := r.gateway.Open(batchOf(run, 100*tenths))
			r.approve(c, id)
			for i := range 100 * tenths {
				r.consume(c, fmt.Sprintf(`{"approval_id":%q,"run_id":%q,%s}`, id, run, member(i)))
			}
		})
	}
	for name, cost := range map[string]func(tenths, round int) float64{"a 1 MiB call": call, "a 1,000-member batch": batch} {
		var small, large []float64
		for round := range rounds {
			small, large = append(small, cost(1, round)), append(large, cost(10, round))
		}
		require.NoError(b, c.err)
		ratio := median(large) / median(small)
		judge(b, ratio <= 12, fmt.Sprintf("%s, asked, approved and released: %.0f ms, %.1f times a tenth of it (target 12)", name, median(large), ratio))
	}
	r.hangUp(c)
}

// The portal runs with its memory capped, so input that it tried to hold would end it.
func BenchmarkTenTimesEachLimit(b *testing.B) {
	const capKiB = 256 << 10
	r := startRig(b)
	serve := portaltest.Command(b, portaltest.Environment(r.Settings), "serve")
	capped := exec.Command("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" serve`, capKiB), serve.Path)
	capped.Env = serve.Env
	r.moveTo(portaltest.Launch(b, capped).Await(`msg=serving listen=(\S+) `)[1])
	id, long := r.gateway.Open(r.calls("issue_refund", 1)[0]), func(bytes int) string { return strings.Repeat("x", bytes) }
	quoted := func(i int) string { return fmt.Sprintf(`"t%d"`, i) }

	for _, input := range []struct {
		name               string
		as                 portaltest.Caller
		method, path, body string
	}{
		{"a 10 MiB body", r.gateway, "POST", "/api/v1/check", `{"tool":"t","prompt":"` + long(10*mebibyte) + `"}`},
		{"nesting 640 deep", r.gateway, "POST", "/api/v1/check", `{"tool":"t","arguments":` + strings.Repeat(`{"a":`, 640) + "1" + strings.Repeat("}", 641)},
		{"10,000 members", r.gateway, "POST", "/api/v1/approvals", batchOf("run", 10_000)},
		{"1,000 pieces of evidence", r.gateway, "POST", "/api/v1/check", `{"tool":"t","evidence":[` + joined(1000, func(int) string { return `{"label":"l","text":"t"}` }) + "]}"},
		{"a 5 KiB name", r.gateway, "POST", "/api/v1/check", `{"tool":"` + long(5120) + `"}`},
		{"a scope of 1,000 tools", r.gateway, "POST", "/api/v1/approvals", `{"kind":"scope","scope":{"max_count":1,"tools":[` + joined(1000, quoted) + "]}}"},
		{"a 40 kB reason", r.approver, "POST", "/api/v1/approvals/" + id + "/decisions", `{"decision":"deny","reason":"` + long(40_000) + `"}`},
		{"a wait of 600 s", r.gateway, "GET", "/api/v1/approvals/" + id + "?wait=600", ""},
		{"a 10 MiB policy", r.Admin, "PUT", "/api/v1/policy", "name: " + long(10*mebibyte)},
		{"a 40 MiB form", r.browser.With("Content-Type", "application/x-www-form-urlencoded"), "POST", "/approvals/" + id + "/decisions", "reason=" + long(40*mebibyte)},
		{"a 640 KiB header", r.gateway.With("X-Long", long(640<<10)), "GET", "/api/v1/approvals", ""},
	} {
		var reply portaltest.Reply
		took := millisecondsOf(func() { reply = input.as.Do(input.method, input.path, input.body) })
		said := reply.Body
		if reply.Header.Get("Content-Type") == "application/problem+json" {
			_, said, _ = strings.Cut(said, `"detail":`)
		}
		refused := reply.Status >= http.StatusBadRequest && reply.Status < http.StatusInternalServerError
		judge(b, refused, fmt.Sprintf("%s: %d in %.0f ms %.70s", input.name, reply.Status, took, said))
	}
	require.Equal(b, 1, r.Count("approvals WHERE status = 'pending'"))
	b.Logf("       %.0f MB resident afterwards, under a cap of %d MiB", r.metric("process_resident_memory_bytes")/1e6, capKiB>>10)
}
