package review

import (
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	"github.com/countersign-portal/countersign/internal/policy"
)

// MaxSelected is how many requests can be read and decided together. It is one page of the inbox.
const MaxSelected = defaultPageSize

// Selection is some requests that a person wants to decide together.
type Selection struct {
	Reviews []*Review
	LeftOut []Result
}

// ShownRequest is a request, and the hash of the call that a person was shown for it.
type ShownRequest struct{ ID, OperationHash string }

// Result is what became of one of several requests.
type Result struct {
	// Approval is nil if the request could not be read.
	Approval *approval.Approval
	// Err says why the request was left out, or why its decision failed.
	Err error
}

func checkSelected(count int) error {
	switch {
	case count == 0:
		return problem.New(problem.Invalid, "No request is selected. Tick at least one.")
	case count > MaxSelected:
		return problem.New(problem.Invalid, "%d requests are selected, and at most %d can be decided together.", count, MaxSelected)
	}
	return nil
}

// ReviewSeveral is Review, on the web, for each request that the caller could decide together with others.
func (s *Service) ReviewSeveral(ctx context.Context, caller identity.Caller, ids []string) (selection Selection, err error) {
	if err := checkSelected(len(ids)); err != nil {
		return Selection{}, err
	}
	for _, id := range ids {
		r, err := s.Review(ctx, caller, id, policy.Web)
		switch {
		case problem.Is(err, problem.NotFound):
			selection.LeftOut = append(selection.LeftOut, Result{Err: err})
		case err != nil:
			return Selection{}, err
		case r.whyLeftOut() != nil:
			selection.LeftOut = append(selection.LeftOut, Result{r.Approval, r.whyLeftOut()})
		default:
			if r.Powers.Approve && r.Approval.Requirement.StepUp() {
				r.Powers.Approve, r.Powers.WhyNot = false, approval.ErrStepUpRequired.Detail
			}
			selection.Reviews = append(selection.Reviews, r)
		}
	}
	return selection, nil
}

func (r *Review) whyLeftOut() error {
	switch {
	case r.Approval.Status != approval.Pending:
		return problem.New(problem.ApprovalDecided, "%s", r.Approval.Summary())
	case !r.Powers.Approve && !r.Powers.Deny:
		return problem.New(problem.NotEligible, "%s", r.Powers.WhyNot)
	}
	return r.Approval.CheckAmongSeveral()
}

// DecideSeveral approves or denies each request on the web, in a transaction of its own, so one failure stops no other.
// After an error, nothing has been decided.
func (s *Service) DecideSeveral(ctx context.Context, caller identity.Caller, shown []ShownRequest, choice approval.Choice, reason string) ([]Result, error) {
	if choice != approval.Approve && choice != approval.Deny {
		return nil, problem.New(problem.Invalid, "Several requests can only be approved or denied.")
	}
	if slices.ContainsFunc(shown, func(r ShownRequest) bool { return r.OperationHash == "" }) {
		return nil, problem.New(problem.Invalid, "The form did not say which calls you were shown. Read them, and decide again.")
	}
	if err := checkSelected(len(shown)); err != nil {
		return nil, err
	}
	// Unconfirmed refuses to approve a request that has become critical since it was checked.
	vote := approval.Vote{Choice: choice, Reason: reason, Channel: policy.Web, Unconfirmed: true}
	if err := vote.Check(); err != nil {
		return nil, err
	}
	results := make([]Result, len(shown))
	for i, request := range shown {
		vote.OperationHash = request.OperationHash
		results[i] = s.decideAmongSeveral(ctx, caller, request.ID, vote)
	}
	return results, nil
}

func (s *Service) decideAmongSeveral(ctx context.Context, caller identity.Caller, id string, vote approval.Vote) Result {
	a, err := s.Get(ctx, caller, id)
	if err != nil {
		return Result{Err: err}
	}
	if err := a.CheckAmongSeveral(); err != nil {
		return Result{a, err}
	}
	decided, err := s.Decide(ctx, caller, id, vote)
	if err != nil {
		return Result{a, err}
	}
	return Result{Approval: decided}
}
