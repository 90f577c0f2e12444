package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

type byPasskey struct {
	byID
	PasskeyID string `path:"passkey_id" doc:"The ID of one of the person's passkeys."`
}

func (s *server) passkeyRoutes() {
	const tag, selfOrAdmin = "People", "The ID `me` is the caller. Anyone else's takes an admin."
	route(s, operation{
		id: "listPasskeys", method: http.MethodGet, path: "/people/{id}/passkeys", tag: tag, summary: "List a person's passkeys",
		description: selfOrAdmin + " Passkeys are added on the profile page.",
	}, func(r *request, p byID) (client.PasskeyList, error) {
		held, err := s.Passkeys.Of(r.ctx, r.caller, p.ID)
		return client.PasskeyList{Items: convertAll(held.Passkeys, showPasskey), NeedsReset: held.NeedsReset}, err
	})
	route(s, operation{
		id: "removePasskey", method: http.MethodDelete, path: "/people/{id}/passkeys/{passkey_id}", tag: tag, status: http.StatusNoContent,
		summary: "Remove a passkey", description: selfOrAdmin + " After their last, a person can add another only after a reset.",
	}, func(r *request, p byPasskey) (nothing, error) {
		return nothing{}, s.Passkeys.Remove(r.ctx, r.caller, p.ID, p.PasskeyID)
	})
	route(s, operation{
		id: "resetPasskeys", mayWait: true, method: http.MethodPost, path: "/people/{id}/passkeys/reset", tag: tag, status: http.StatusNoContent,
		summary: "Remove all of a person's passkeys, and let them add a first one again", description: adminsOnly + " Nobody resets their own.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.ResetPasskeys(r.ctx, r.caller, p.ID)
	})
}

func showPasskey(key passkey.Passkey) client.Passkey {
	return client.Passkey{ID: key.ID, Name: key.Name, CreatedAt: key.CreatedAt.UTC(), LastUsedAt: utc(key.LastUsedAt)}
}

func showAssertion(a *approval.Assertion) *client.Assertion {
	if a == nil {
		return nil
	}
	s := a.Statement
	return &client.Assertion{
		PasskeyID: a.PasskeyID, AuthenticatorData: a.AuthenticatorData, ClientDataJSON: a.ClientDataJSON, Signature: a.Signature,
		Statement: client.Statement{
			Format: s.Format, Nonce: s.Nonce, PersonID: s.PersonID, ApprovalID: s.ApprovalID, Verdict: client.Choice(s.Verdict),
			OperationHash: s.OperationHash, ContentHash: s.ContentHash, AmendedOperationHash: s.AmendedOperationHash,
			AmendedContentHash: s.AmendedContentHash, Remember: s.Remember, RememberVersion: s.RememberVersion,
		},
	}
}

// stepUpError is a problem that names the page where the decision can be made.
type stepUpError struct {
	error
	approvalURL string
}

func (e stepUpError) Unwrap() error { return e.error }

// withPage adds the request's link to an error that asks for a passkey, and returns any other as it is.
func (s *server) withPage(err error, approvalID string) error {
	if !problem.Is(err, problem.StepUpRequired) {
		return err
	}
	link := s.approvalURL(approvalID)
	return stepUpError{problem.New(problem.StepUpRequired, "%s Open %s", err, link), link}
}
