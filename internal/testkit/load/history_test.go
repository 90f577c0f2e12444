package load_test

import (
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

var settled = flag.Int("settled", 1_000_000, "how many settled approvals, or calls, the longer history has")

var (
	approvalLink = regexp.MustCompile(`/approvals/[0-9a-f-]{36}`)
	callLink     = regexp.MustCompile(`/activity/[0-9a-f-]{36}`)
)

func BenchmarkHistory(b *testing.B) {
	short, long := startRig(b), startRig(b)
	short.fill(10_000, 100)
	long.fill(*settled, *settled/100)
	page := func(path string, findsSome bool) func(*rig) float64 {
		return func(r *rig) float64 {
			require.Equal(b, findsSome, approvalLink.MatchString(r.browser.Get(path).Body), path)
			return r.drive(600, func(c *connection, _ int) { c.send(r.browser, path, "", http.StatusOK) })
		}
	}
	compareHistories(b, short, long, []load{
		{"inbox", page("/", true)},
		{"inbox of someone whom no request awaits", func(r *rig) float64 {
			require.NotRegexp(b, approvalLink, r.bystander.Get("/").Body)
			return r.drive(600, func(c *connection, _ int) { c.send(r.bystander, "/", "", http.StatusOK) })
		}},
		{"search for a common word", page("/history?q=refund", true)},
		{"search for one order", page("/history?q=ord7x50", true)},
		{"search for one order and a common word", page("/history?q=refund+ord7x50", true)},
		{"search for nothing", page("/history?q=unheard", false)},
		{"audit page", page("/admin/audit", true)},
		{"audit page of a rare tool", page("/admin/audit?tool=unheard", false)},
		{"release", func(r *rig) float64 { return r.releaseRate(1000) }},
	})
}

func BenchmarkActivity(b *testing.B) {
	short, long := startRig(b), startRig(b)
	short.fillCalls(10_000)
	long.fillCalls(*settled)
	activity := func(who func(*rig) portaltest.Caller, path string, findsSome bool) func(*rig) float64 {
		return func(r *rig) float64 {
			require.Equal(b, findsSome, callLink.MatchString(who(r).Get(path).Want(http.StatusOK).Body), path)
			return r.drive(100, func(c *connection, _ int) { c.send(who(r), path, "", http.StatusOK) })
		}
	}
	admin := func(r *rig) portaltest.Caller { return r.browser }
	compareHistories(b, short, long, []load{
		{"activity", activity(admin, "/activity", true)},
		{"activity of a client's allowed calls", activity(admin, "/activity?client=gateway&basis=allowed", true)},
		{"activity searched for one order and a common word", activity(admin, "/activity?q=lookup+ord7x50", true)},
		{"activity of a rare tool", activity(admin, "/activity?tool=unheard", false)},
		{"activity of a rare subject", activity(admin, "/activity?client=gateway&subject=unheard", false)},
		{"activity of a rare outcome", activity(admin, "/activity?status=failed", false)},
		{"activity of an approver", activity(func(r *rig) portaltest.Caller { return r.approver }, "/activity", true)},
		{"activity of someone who may see none", activity(func(r *rig) portaltest.Caller { return r.bystander }, "/activity", false)},
		{"one run", activity(admin, "/runs/run7x50?client=gateway", true)},
	})
}

type load struct {
	name string
	rate func(*rig) float64
}

func compareHistories(b *testing.B, short, long *rig, loads []load) {
	for _, load := range loads {
		var before, after []float64
		for range rounds {
			before, after = append(before, load.rate(short)), append(after, load.rate(long))
		}
		ratio := median(before) / median(after)
		judge(b, ratio <= 1.25, fmt.Sprintf("%s: %.0f a second with the short history, %.0f with the long; %.2f times the time (target 1.25)",
			load.name, median(before), median(after), ratio))
	}
}
