package page

import (
	"errors"
	"net/http"

	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/templates/settings"
)

const (
	doneCookie  = "countersign_done"
	doneSeconds = 60
)

// Settings is a page whose forms post to its own address.
type Settings struct {
	Show    func(*Visit, settings.Feedback) error
	Actions map[string]Action
}

// Action is what one form does. It has either Change and Done, or Answer.
type Action struct {
	// Change leads back to the page, which then says Done.
	Change func(*Visit) error
	Done   string
	// Answer is for a result that the page cannot look up, such as a secret, and that so cannot follow a redirect.
	Answer func(*Visit) (settings.Feedback, error)
}

// Serve answers GET and POST. A refused form comes back with the cause and all that was typed.
func (s Settings) Serve(v *Visit) error {
	if v.Request().Method != http.MethodPost {
		typed, err := v.TakeDraft()
		if err != nil {
			return err
		}
		return s.Show(v, settings.Feedback{Done: s.Actions[v.site.notes().take(v, doneCookie)].Done, Typed: typed})
	}
	var (
		name     = v.Field(settings.ActionField)
		feedback settings.Feedback
		err      error
	)
	switch action := s.Actions[name]; {
	case action.Answer != nil:
		feedback, err = action.Answer(v)
	case action.Change != nil:
		if err = action.Change(v); err == nil {
			path := v.Request().URL.EscapedPath()
			v.site.notes().set(v, doneCookie, path, name, doneSeconds)
			return v.SeeOther(path)
		}
	default:
		err = problem.New(problem.Invalid, "The form did not say what to do. Nothing was changed.")
	}
	if err != nil {
		refusal, known := problem.From(err)
		if !known {
			return err
		}
		feedback = settings.Feedback{Refusal: refusal, Typed: v.Request().PostForm}
	}
	if err = s.Show(v, feedback); err != nil && feedback.Issued != nil {
		// The secret exists, so it is shown even if the rest of its page cannot be.
		return errors.Join(err, v.Show(settings.SecretAlone(v.Layout("Your new secret", ""), feedback, sentForm(v).Page)))
	}
	return err
}
