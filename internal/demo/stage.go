// Package demo runs a whole portal on loopback, with sample people, a sample policy and a refund agent.
package demo

import (
	"context"
	"crypto/rand"
	_ "embed"
	"log/slog"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/demo/idp"
	"github.com/countersign-portal/countersign/internal/demo/refunds"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
	"github.com/countersign-portal/countersign/internal/identity/signin"
)

// AnyPort listens on a free loopback port.
const AnyPort = "127.0.0.1:0"

// Policy is the sample policy.
//
//go:embed policy.yaml
var Policy string

// SupportLead is the sample person who approves refunds.
var SupportLead = idp.Person{Subject: "lead", Name: "Priya Nair", Title: "Support lead", Email: "priya@example.com", Groups: []string{"support-leads"}}

var (
	finance  = idp.Person{Subject: "finance", Name: "Marcus Webb", Title: "Finance", Email: "marcus@example.com", Groups: []string{"finance"}}
	director = idp.Person{Subject: "director", Name: "Hana Okafor", Title: "Director", Email: "hana@example.com", Groups: []string{"directors"}}
	admin    = idp.Person{Subject: "admin", Name: "Ines Duarte", Title: "Admin", Email: "ines@example.com", Groups: []string{"portal-admins"}}
	mappings = []identity.Mapping{
		{Group: "support-leads", Role: "support_lead"}, {Group: "support-leads", Role: "approver"},
		{Group: "finance", Role: "finance"}, {Group: "finance", Role: "approver"},
		{Group: "directors", Role: "director"},
	}
)

// Stage is a running portal with the samples in it, its sign-in provider and a refund service with no orders yet.
type Stage struct {
	*app.App
	Provider *idp.Provider
	Service  *refunds.Service
}

// StartStage fills an empty database. It listens on the first of the addresses that works.
func StartStage(ctx context.Context, databaseURL string, log *slog.Logger, addresses ...string) (_ *Stage, err error) {
	s := &Stage{}
	defer func() {
		if err != nil {
			_ = s.Close()
		}
	}()
	if s.Service, err = refunds.Start(); err != nil {
		return nil, err
	}
	if s.Provider, err = idp.Start(SupportLead, finance, director, admin); err != nil {
		return nil, err
	}
	settings, err := app.DefaultSettings()
	if err != nil {
		return nil, err
	}
	settings.DatabaseURL, settings.SecretKey, settings.Admins = databaseURL, rand.Text()+rand.Text(), []string{"group:" + admin.Groups[0]}
	settings.OIDC.Issuer, settings.OIDC.ClientID, settings.OIDC.ClientSecret = s.Provider.Issuer(), idp.ClientID, idp.ClientSecret
	for _, settings.Listen = range addresses {
		if s.App, err = app.Start(ctx, settings, log); err == nil {
			s.Service.RequireReceipts(s.URL)
			s.Provider.AllowRedirect(s.URL + signin.CallbackPath)
			return s, s.seed(ctx)
		}
	}
	return nil, err
}

func (s *Stage) seed(ctx context.Context) error {
	for _, mapping := range mappings {
		if _, err := s.People.AddMapping(ctx, identity.CommandLine, mapping); err != nil {
			return err
		}
	}
	_, err := s.Administration.Publish(ctx, identity.CommandLine, []byte(Policy), 0)
	return err
}

// Key issues a key of the client with this name.
func (s *Stage) Key(ctx context.Context, client string) (string, error) {
	key, err := s.Credentials.CreateKey(ctx, identity.CommandLine, credential.NewKey{Client: client})
	return key.Secret, err
}

// Close stops all that StartStage started.
func (s *Stage) Close() (err error) {
	if s.App != nil {
		err = s.Stop()
	}
	if s.Provider != nil {
		s.Provider.Close()
	}
	if s.Service != nil {
		s.Service.Close()
	}
	return err
}
