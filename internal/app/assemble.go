package app

import (
	"context"
	"net/http"
	"time"

	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/audit/report"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/gate"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/identity/provider"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/share"
	"github.com/countersign-portal/countersign/internal/review"
	"github.com/countersign-portal/countersign/web"
	"github.com/countersign-portal/countersign/web/api"
	"github.com/countersign-portal/countersign/web/auth"
	"github.com/countersign-portal/countersign/web/metrics"
	"github.com/countersign-portal/countersign/web/pages"
	adminpages "github.com/countersign-portal/countersign/web/pages/admin"
	"github.com/countersign-portal/countersign/web/pages/page"
	"github.com/countersign-portal/countersign/web/pages/pauses"
	"github.com/countersign-portal/countersign/web/pages/profile"
	"github.com/countersign-portal/countersign/web/pages/submission"
)

// assemble makes the services, lists their background work and returns their routes.
func (a *App) assemble(ctx context.Context, settings Settings) (http.Handler, error) {
	keys, err := settings.Keyring()
	if err != nil {
		return nil, err
	}
	if err := a.startEncryption(ctx, keys, settings.SecretKeyLost); err != nil {
		return nil, err
	}
	db, events := a.DB.DB, &audit.Log{}

	a.People = identity.NewPeople(db, events, identity.Config{Admins: settings.Admins, AuthorityMaxAge: settings.AuthorityMaxAge})
	a.Credentials = credential.New(db, events, a.People)
	a.Passkeys = passkey.New(db, events, a.People, a.URL)
	a.signIn = signin.New(db, a.People, keys, signin.Config{URL: settings.URL, OIDC: provider.Config(settings.OIDC), Log: a.log})
	a.every(10*time.Minute, "delete expired sessions", a.signIn.DeleteExpired)
	a.every(10*time.Minute, "delete expired tokens", a.Credentials.DeleteExpired)

	counts := metrics.New()
	if a.Lifecycle, err = lifecycle.New(ctx, db, events, a.People, a.Credentials, a.log); err != nil {
		return nil, err
	}
	a.workers = append(a.workers, a.Lifecycle.Run)
	a.every(time.Second, "end expired role mappings", a.People.EndExpiredMappings)
	a.every(24*time.Hour, "delete the old entries of limits", a.Lifecycle.DeleteOldCharges)
	receipts := gate.NewReceipts(a.URL, keys)
	a.Gate = gate.New(db, a.Lifecycle, a.People, gate.Config{
		MaxPending: settings.MaxPending, Answered: counts.Answered, Released: a.DB.watch.Released, Receipts: receipts,
	})
	a.Administration = admin.New(db, a.Lifecycle, a.People, a.Credentials, admin.Config{
		URL: a.URL, Log: a.log, ChannelsOff: settings.channelsOff(), Passkeys: a.Passkeys,
		MatchChatByEmail: func(tx *database.Tx, caller identity.Caller, service, personID string) error {
			return a.ChatAccounts.Named(service).MatchByEmail(tx, caller, personID)
		},
	})
	a.every(5*time.Second, "apply approved changes", a.Administration.ApplyChanges)
	a.Reviews = review.New(db, a.Lifecycle, a.People, a.Passkeys, a.Administration, counts.Decided)
	if err := a.assembleNotifications(settings, events, keys); err != nil {
		return nil, err
	}
	a.every(time.Minute, "tell admins of expiring keys", a.Credentials.WarnOfExpiringKeys)
	a.assembleAudit(settings, events, keys)
	a.Reports = &report.Reports{DB: db}
	a.every(5*time.Second, "summarize the audit log", a.Reports.Summarize)
	a.Evidence = &evidence.Service{URL: a.URL, DB: db, Lifecycle: a.Lifecycle, Reviews: a.Reviews, Chain: a.Chain, Reports: a.Reports}

	a.addGauges(counts)

	proxies, err := settings.proxies()
	if err != nil {
		return nil, err
	}
	e, err := web.New(web.Config{
		URL: a.URL, Log: a.log, Metrics: counts, Traces: a.traces,
		ErrorPage: page.Problem, RateLimit: settings.RateLimit, TrustedProxies: proxies,
	})
	if err != nil {
		return nil, err
	}
	signIn := auth.New(a.signIn, a.People, a.Credentials, a.URL)
	signIn.Register(e)
	a.Shares = share.New(db.PoolSize())
	site := &page.Site{SignIn: signIn, Shares: a.Shares, Forms: &submission.Store{DB: db}, Keys: keys, Log: a.log}
	a.every(time.Minute, "delete expired forms", site.Forms.DeleteExpired)
	a.assembleSlack(settings.Slack, events, e, site)
	if err := a.assembleSCIM(settings, e); err != nil {
		return nil, err
	}
	if err := a.assembleRestores(ctx, events); err != nil {
		return nil, err
	}
	pages.Register(e, site, a.Reviews).RegisterLinks(e, site, a.Notify.Links)
	pages.RegisterEvidence(e, site, a.Evidence)
	pauses.Register(e, site, a.Administration)
	profile.Register(e, site, a.Services)
	adminpages.Register(e, site, a.Services)
	web.RegisterHealth(e, db.Pool().Ping)
	web.RegisterReceiptKeys(e, receipts.PublicKeys)
	web.RegisterMetrics(e, signIn, counts.Handler())
	api.Register(e, signIn, a.Services)
	a.Routes = e.Routes()
	return e, nil
}

// every adds a chore that each replica does now and then.
func (a *App) every(interval time.Duration, what string, chore func(context.Context) error) {
	a.workers = append(a.workers, func(ctx context.Context) {
		for failing := false; ; {
			err := chore(ctx)
			// A chore that runs every second would fill the log during an outage.
			if err != nil && ctx.Err() == nil && (!failing || interval > time.Second) {
				a.log.Warn("could not "+what, "error", err)
			}
			failing = err != nil
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
			}
		}
	})
}
