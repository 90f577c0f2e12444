package notify_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/notify/email"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

// newHub shares the portal's database, and has only the channels that a test gives it.
func newHub(t *testing.T, p *portaltest.Portal) *notify.Hub {
	return notify.New(notify.Config{
		URL: p.URL, DB: p.SQL, Events: &audit.Log{}, Reviews: p.Reviews, People: p.People, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
}

func run(t *testing.T, hub *notify.Hub) {
	var running sync.WaitGroup
	running.Go(func() { hub.Run(t.Context()) })
	t.Cleanup(running.Wait)
}

func queue(t *testing.T, p *portaltest.Portal, task notify.Task[string], args string) {
	t.Helper()
	require.NoError(t, p.SQL.Transact(t.Context(), func(tx *database.Tx) error { return task.Queue(tx, notify.Job[string]{Args: args}) }))
}

func admin(t *testing.T, p *portaltest.Portal) *client.Client {
	api, err := client.New(p.URL, p.Admin.Bearer)
	require.NoError(t, err)
	return api
}

func failures(t *testing.T, p *portaltest.Portal) []client.FailedNotification {
	t.Helper()
	list, err := admin(t, p).FailedNotifications(t.Context(), "")
	require.NoError(t, err)
	return list.Items
}

func TestAJobRunsOnlyIfItsChangeCommits(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	hub, ran := newHub(t, p), make(chan string, 10)
	task := notify.Define(hub.NewQueue(notify.QueueConfig{Name: "pager", Workers: 1}), "page", func(_ context.Context, job notify.Job[string]) error {
		ran <- job.Args
		return nil
	})
	run(t, hub)

	require.Error(t, p.SQL.Transact(t.Context(), func(tx *database.Tx) error {
		return errors.Join(task.Queue(tx, notify.Job[string]{Args: "rolled back"}), errors.New("refused"))
	}))
	require.NoError(t, p.SQL.Transact(t.Context(), func(tx *database.Tx) error {
		return task.Queue(tx, notify.Job[string]{Args: "wanted"}, notify.Job[string]{Args: "later", Delay: time.Hour})
	}))
	p.AwaitJobs()
	require.Len(t, ran, 1)
	require.Equal(t, "wanted", <-ran)
	p.HurryJobs()
	require.Len(t, ran, 1)
	require.Equal(t, "later", <-ran)
}

func TestFailuresAreKeptAndAdminsRetryThem(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	hub := newHub(t, p)
	var mended atomic.Bool
	task := notify.Define(hub.NewQueue(notify.QueueConfig{Name: "pager", Workers: 1}), "page", func(_ context.Context, job notify.Job[string]) error {
		switch {
		case mended.Load():
			return nil
		case job.Args == "limited":
			return notify.RetryAfter(20*time.Minute, errors.New("slow down"))
		default:
			return notify.Permanent(errors.New("no such\x00pager"))
		}
	})
	run(t, hub)
	queue(t, p, task, "lost")
	queue(t, p, task, "limited")
	p.HurryJobs()

	failed := failures(t, p)
	require.Len(t, failed, 2)
	limited, lost := failed[0], failed[1]
	require.Equal(t, 2, limited.Attempts)
	require.WithinDuration(t, limited.FailedAt.Add(20*time.Minute), limited.NextAttemptAt, time.Minute)
	require.Equal(t, client.FailedNotification{
		ID: lost.ID, Channel: "pager", Task: "page", Error: "no such⟨U+0000⟩pager", Attempts: 1, QueuedAt: lost.QueuedAt, FailedAt: lost.FailedAt,
	}, lost)

	agent := p.Client("agent")
	agent.Get("/api/v1/notifications/failures").Problem(http.StatusForbidden, "forbidden")
	agent.Post("/api/v1/notifications/failures/retry", "").Problem(http.StatusForbidden, "forbidden")
	agent.Post("/api/v1/notifications/failures/"+lost.ID+"/retry", "").Problem(http.StatusForbidden, "forbidden")

	mended.Store(true)
	require.NoError(t, admin(t, p).RetryNotification(t.Context(), lost.ID))
	count, err := admin(t, p).RetryNotifications(t.Context())
	require.NoError(t, err)
	require.Equal(t, 1, count)
	p.AwaitJobs()
	require.Empty(t, failures(t, p))
	require.Equal(t, 2, p.Count("river_job WHERE state = 'completed'"))
	require.Equal(t, 2, p.Count("events WHERE type = 'notification_retried'"))
	p.Admin.Post("/api/v1/notifications/failures/"+lost.ID+"/retry", "").Problem(http.StatusNotFound, "not_found")
}

func TestAStalledChannelHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	hub, stalled, resume := newHub(t, p), make(chan struct{}), make(chan struct{})
	slow := notify.Define(hub.NewQueue(notify.QueueConfig{Name: "slow", Workers: 1}), "send", func(context.Context, notify.Job[string]) error {
		close(stalled)
		<-resume
		return nil
	})
	quick := notify.Define(hub.NewQueue(notify.QueueConfig{Name: "quick", Workers: 1}), "send", func(context.Context, notify.Job[string]) error {
		close(resume)
		return nil
	})
	run(t, hub)
	queue(t, p, slow, "")
	<-stalled
	queue(t, p, quick, "")
	p.AwaitJobs()
	require.Equal(t, 2, p.Count("river_job WHERE state = 'completed'"))
}

func TestEligiblePeopleAreThoseWhoseVoteIsAwaited(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Publish("name: p\ndefault:\n  require: [{role: lead, count: 2}]\n  override_role: owner\n")
	ann := p.Approver("ann", "lead")
	p.Approver("bob", "lead")
	p.Approver("dana", "lead")
	p.Approver("olga", "owner")
	id := p.Client("agent").Open(`{"tool":"refund","on_behalf_of":"Dana@example.com"}`)
	eligible := func() (emails []string) {
		a, err := p.Notify.Approval(t.Context(), id)
		require.NoError(t, err)
		messages, err := p.Notify.Plan(t.Context(), email.Channel{}, a)
		require.NoError(t, err)
		for _, message := range messages {
			emails = append(emails, message.Person.Email)
		}
		return emails
	}
	require.Equal(t, []string{"ann@example.com", "bob@example.com"}, eligible())
	ann.Approve(id)
	require.Equal(t, []string{"bob@example.com"}, eligible())
	p.Publish("name: p\ndefault:\n  require: [{role: lead, count: 2}]\n  channels: [slack]\n")
	require.Equal(t, []string{"ann@example.com", "bob@example.com"}, eligible(), "a vote through a channel that no longer counts")
}

func TestWithNoChannelNothingIsQueued(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	p.Publish("name: p\ndefault:\n  require: [{role: lead}]\n")
	agent := p.Client("agent")
	p.Approver("ann", "lead").Approve(agent.Open(`{"tool":"refund"}`))
	agent.Check(`{"tool":"refund"}`).Released()
	require.Zero(t, p.Count("river_job"))
}

func TestFailuresArePagedAndAllAreRetried(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	require.NoError(t, p.SQL.Query(t.Context()).Exec(`INSERT INTO river_job (kind, queue, args, state, finalized_at, errors)
		SELECT 'notification', 'pager', '{}', 'discarded', now(), ARRAY['{"error":"down"}'::jsonb] FROM generate_series(1, 130)`).Error)
	first, err := admin(t, p).FailedNotifications(t.Context(), "")
	require.NoError(t, err)
	second, err := admin(t, p).FailedNotifications(t.Context(), *first.NextCursor)
	require.NoError(t, err)
	require.Equal(t, []int{100, 30}, []int{len(first.Items), len(second.Items)})
	require.Empty(t, second.NextCursor)
	count, err := admin(t, p).RetryNotifications(t.Context())
	require.NoError(t, err)
	require.Equal(t, 130, count)
	require.Empty(t, failures(t, p))
}

func TestAChoiceThatIsLeftOutStaysAsItIs(t *testing.T) {
	t.Parallel()
	p := portaltest.Start(t)
	api, err := client.New(p.URL, p.Person("ann").WithToken().Bearer)
	require.NoError(t, err)
	chosen, err := api.NotificationChoices(t.Context())
	require.NoError(t, err)
	require.Equal(t, client.NotificationChoices{Email: true, DirectMessages: true}, chosen)

	chosen, err = api.ChooseNotifications(t.Context(), client.NotificationChange{Email: new(false)})
	require.NoError(t, err)
	require.Equal(t, client.NotificationChoices{DirectMessages: true}, chosen)
	_, err = api.ChooseNotifications(t.Context(), client.NotificationChange{DirectMessages: new(false)})
	require.NoError(t, err)
	chosen, err = api.NotificationChoices(t.Context())
	require.NoError(t, err)
	require.Zero(t, chosen)
	p.Admin.Get("/api/v1/notifications/choices").Problem(http.StatusForbidden, "forbidden")
}
