// Package settings holds the cards, forms and notices that the profile and the admin's pages share.
// A Form posts to the page's own address and names what it asks for, so any answer can be returned to.
package settings

import (
	"net/http"
	"net/url"

	"github.com/countersign-portal/countersign/internal/notify"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

// ActionField is the field in which a form names what it asks for.
const ActionField = "do"

// Feedback is what a page says about the form that was just sent.
type Feedback struct {
	// Done says what was changed.
	Done string
	// Refusal says why nothing was. Typed holds a form that was refused, or interrupted by a sign-in.
	Refusal *problem.Error
	Typed   url.Values
	// Issued is a secret that was just made.
	Issued *Issued
	Tested []notify.TestResult
}

// Issued is a secret, which is shown once.
type Issued struct{ Title, Secret, Use string }

// Status is that of the page.
func (f Feedback) Status() int {
	if f.Refusal != nil {
		return f.Refusal.Code.Status()
	}
	return http.StatusOK
}

// Form is a form that has been confirmed or has only a button.
type Form struct {
	// Page is the address that it posts to, and Target the ID of what it acts on, if that is not the page's subject.
	Page, Action, Target string
	// Label is on the button. Of tells it, for a screen reader, from others with that label.
	Label, Of string
	Danger    bool
}

func (f Form) id() string { return f.Action + "-" + f.Target }
