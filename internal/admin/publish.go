package admin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
	"github.com/countersign-portal/countersign/internal/policy/revision"
	"github.com/countersign-portal/countersign/internal/store"
)

// Publish makes source the policy, ends the grants that it breaks and re-routes pending requests. Admins only.
// If replaces is not 0, it must be the current version, or the problem is VersionConflict.
// A bad policy's error also unwraps to policy.Errors.
func (s *Service) Publish(ctx context.Context, caller identity.Caller, source []byte, replaces int) (version int, err error) {
	return s.publish(ctx, caller, &publication{Source: string(source), replaces: replaces})
}

// RollBack publishes an earlier version's text as the next version. replaces is as for Publish. Admins only.
func (s *Service) RollBack(ctx context.Context, caller identity.Caller, to, replaces int) (version int, err error) {
	if err := caller.RequireEditsPolicy(); err != nil {
		return 0, err
	}
	earlier, err := s.Policy(ctx, caller, to)
	if err != nil {
		return 0, err
	}
	if to == 0 {
		return 0, problem.New(problem.Invalid, "version is missing: name the one to go back to.")
	}
	return s.publish(ctx, caller, &publication{Source: earlier.Source, Restores: to, replaces: replaces})
}

func (s *Service) publish(ctx context.Context, caller identity.Caller, p *publication) (version int, err error) {
	if err := caller.RequireEditsPolicy(); err != nil {
		return 0, err
	}
	if _, err := p.draft(s); err != nil {
		return 0, err
	}
	if caller.IsCommandLine() {
		// It has no keys to read masked values with, so it leaves re-routing to the portal.
		err = s.makeChange(ctx, caller, publishPolicyTool, p)
		return p.version, err
	}
	// Requests must meet the outgoing policy first. Doing that now keeps the work out of the transaction, which holds
	// up every release. The transaction does whatever is left, and reports any failure.
	_ = s.lifecycle.ReroutePending(ctx)
	if err := s.makeChange(ctx, caller, publishPolicyTool, p); err != nil {
		return 0, err
	}
	s.rerouteAfterPublishing(ctx)
	return p.version, nil
}

// rerouteAfterPublishing cannot fail: the policy is in force, and a request that is missed is re-routed when it is next locked.
func (s *Service) rerouteAfterPublishing(ctx context.Context) {
	if err := s.lifecycle.ReroutePending(ctx); err != nil {
		s.config.Log.Warn("could not re-route every pending request; the sweeper will", "error", err)
	}
}

// publication is the change that makes a text the policy. It always waits, since no check could tell that one only narrows.
type publication struct {
	Source string `json:"source"`
	// Restores is the earlier version whose text this is, or 0.
	Restores int `json:"restores,omitzero"`

	replaces, version int
	compiled          *policy.Policy
}

func (p *publication) draft(s *Service) (_ *policy.Policy, err error) {
	if p.compiled == nil {
		p.compiled, err = s.compileDraft([]byte(p.Source))
	}
	return p.compiled, err
}

func (p *publication) plan(c *changing) (plan, error) {
	if at := strings.IndexAny(p.Source, "\u0085\u2028\u2029"); at >= 0 {
		return plan{}, problem.New(problem.InvalidPolicy, "Line %d holds a Unicode line separator. YAML starts a new line there, but the diff that "+
			"approvers read would not. Use an ordinary line break.", strings.Count(p.Source[:at], "\n")+1)
	}
	current, err := store.ReadPolicy(c.tx.Query(), c.policyVersion)
	title := fmt.Sprintf("Publish policy version %d", current.Version+1)
	if p.Restores != 0 {
		title = fmt.Sprintf("Go back to policy version %d", p.Restores)
	}
	return plan{
		title: title, basis: underPolicy(current.Version),
		diff: revision.Unified(fmt.Sprint("version ", current.Version), "proposed", current.Source, p.Source),
	}, err
}

func (p *publication) forecast(ctx context.Context, s *Service) ([]string, error) {
	forecast, err := s.ForecastPolicy(ctx, identity.CommandLine, []byte(p.Source), 0)
	return forecast.sentences(), err
}

func (p *publication) apply(c *changing) (string, error) {
	draft, err := p.draft(c.Service)
	if err != nil {
		return "", err
	}
	if p.replaces != 0 && p.replaces != c.policyVersion {
		current, err := store.ReadPolicy(c.tx.Query(), 0)
		return "", cmp.Or[error](err, problem.New(problem.VersionConflict, "The policy is now at version %d, published by %s; this edit started from version %d.",
			current.Version, current.PublishedBy, p.replaces))
	}
	if err := c.requireApproversOfChanges(draft); err != nil {
		return "", err
	}
	p.version = c.policyVersion + 1
	details := map[string]string{"sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(p.Source)))}
	if p.Restores != 0 {
		details["restores"] = strconv.Itoa(p.Restores)
	}
	c.out.Emit(audit.PolicyPublished, audit.Payload{PolicyVersion: p.version, Details: details})
	// Do this before the insert. Otherwise Lock would cache the new version while the transaction can still roll back.
	if err := c.lifecycle.EndGrantsBrokenUnder(c.tx, approval.VersionedPolicy{Version: p.version, Policy: draft}); err != nil {
		return "", err
	}
	return fmt.Sprint("version ", p.version), store.InsertPolicy(c.tx, &store.Policy{Version: p.version, Source: p.Source, PublishedBy: c.out.Actor.Name})
}
