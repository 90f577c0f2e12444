package admin

import (
	"errors"

	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/policy"
)

// Mistakes lists what the parser finds wrong with a draft. It reads nothing stored, so it can run as someone types. Admins only.
func (s *Service) Mistakes(caller identity.Caller, draft []byte) (policy.Errors, error) {
	if err := caller.RequireAdmin(); err != nil {
		return nil, err
	}
	_, err := s.parseDraft(draft)
	if mistakes, found := errors.AsType[policy.Errors](err); found {
		return mistakes, nil
	}
	return policy.Errors{}, err
}

// parseDraft also refuses what the portal could not do at its address. A policy that was published is never held to that.
func (s *Service) parseDraft(draft []byte) (*policy.Policy, error) {
	compiled, err := policy.Parse(draft)
	if why := passkey.WhyUnusable(s.config.URL); err == nil && why != "" {
		err = compiled.RefuseStepUp(why)
	}
	return compiled, err
}
