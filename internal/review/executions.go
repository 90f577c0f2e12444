package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// ExecutionQuery narrows a list of executions. Empty fields narrow nothing.
type ExecutionQuery struct {
	Status approval.Outcome
	// Client is a client's name.
	Tool, RunID, Client string
	// WaitingForMe keeps the unknown outcomes that the calling person could settle.
	WaitingForMe bool
	Cursor       string
	Limit        int
}

// Execution is a released call, masked. Its arguments and its rule are filled in from its approval, if it has one.
type Execution struct {
	store.ListedExecution
	// CanSettle says whether the caller, as a person, may settle its outcome.
	CanSettle bool
}

// ExecutionPage is part of a list of executions. NextCursor is empty on the last page.
type ExecutionPage struct {
	Executions []Execution
	NextCursor string
}

// Executions returns one page of released calls, newest first. A caller sees those under the approvals that they may
// see. A call that a rule allowed is seen by its client, admins and auditors.
func (s *Service) Executions(ctx context.Context, caller identity.Caller, query ExecutionQuery) (page ExecutionPage, err error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.Timeout)
	defer cancel()
	caller = s.asReader(ctx, caller)
	filter, possible, err := s.executionFilterFor(ctx, caller, query)
	if err != nil || !possible {
		return page, err
	}
	if err := s.lifecycle.LapseExecutions(ctx); err != nil {
		return page, err
	}
	err = s.lifecycle.Transact(ctx, func(tx *database.Tx) (err error) {
		reader := executionReader{tx: tx, caller: caller, approvals: map[string]*approval.Approval{}}
		page, err = reader.page(filter, query.WaitingForMe)
		return err
	})
	return page, err
}

// executionFilterFor rules out most of what the caller may not see. possible is false if nothing can match.
func (s *Service) executionFilterFor(ctx context.Context, caller identity.Caller, query ExecutionQuery) (filter store.ExecutionFilter, possible bool, err error) {
	if err := (Query{Tool: query.Tool, RunID: query.RunID, Client: query.Client}).check(); err != nil {
		return filter, false, err
	}
	filter = store.ExecutionFilter{
		Status: query.Status, Tool: query.Tool, RunID: query.RunID, Cursor: query.Cursor, Limit: cmp.Or(query.Limit, defaultPageSize),
	}
	if query.Client != "" {
		if filter.ClientID, err = store.ClientID(ctx, s.db, query.Client); err != nil || filter.ClientID == "" {
			return filter, false, err
		}
	}
	switch {
	case query.WaitingForMe:
		filter.Status, filter.Involving, filter.OrAllowed = cmp.Or(filter.Status, approval.Unknown), caller.Person, caller.Admin
		return filter, caller.Person != nil && filter.Status == approval.Unknown, nil
	case caller.SeesAll():
		return filter, true, nil
	case caller.Key != nil:
		filter.ClientID = cmp.Or(filter.ClientID, caller.Key.ClientID)
		return filter, filter.ClientID == caller.Key.ClientID, nil
	default:
		filter.Involving = caller.Person
		return filter, caller.Person != nil, nil
	}
}

// executionReader reads executions for a caller, and each of their approvals once.
type executionReader struct {
	tx     *database.Tx
	caller identity.Caller
	// approvals holds masked approvals by ID.
	approvals map[string]*approval.Approval
}

func (r executionReader) page(filter store.ExecutionFilter, onlyToSettle bool) (page ExecutionPage, err error) {
	size := filter.Limit
	// Reading one extra row shows whether there is a next page.
	filter.Limit++
	for {
		found, err := store.ListExecutions(r.tx, filter)
		if err != nil {
			return page, err
		}
		for _, listed := range found {
			execution, visible, err := r.describe(listed)
			switch {
			case err != nil:
				return page, err
			case !visible || onlyToSettle && !execution.CanSettle:
			case len(page.Executions) == size:
				page.NextCursor = page.Executions[size-1].Cursor()
				return page, nil
			default:
				page.Executions = append(page.Executions, execution)
			}
			filter.Cursor = listed.Cursor()
		}
		if len(found) < filter.Limit {
			return page, nil
		}
	}
}

func (r executionReader) describe(listed store.ListedExecution) (e Execution, visible bool, err error) {
	e, person := Execution{ListedExecution: listed}, r.caller.Person
	if e.ApprovalID == "" {
		e.CanSettle = person != nil && r.caller.Admin
		return e, r.caller.SeesAll() || lifecycle.OwnsCall(r.caller, e.ClientID, e.OnBehalfOf), nil
	}
	a, err := r.approval(e.ApprovalID)
	if err != nil {
		return e, false, err
	}
	if call, found := a.CallWith(e.OperationHash); found {
		e.Arguments = call.Arguments
	}
	e.Rule, e.CanSettle = a.Requirement.Rule(), person != nil && a.Progress().IsEligible(*person)
	return e, lifecycle.CanSee(r.caller, a), nil
}

func (r executionReader) approval(id string) (*approval.Approval, error) {
	if r.approvals[id] == nil {
		found, err := store.Read(r.tx, id)
		if err != nil {
			return nil, err
		}
		if err := store.LoadMembers(r.tx, found.Approval); err != nil {
			return nil, err
		}
		r.approvals[id] = found.Approval.Masked()
	}
	return r.approvals[id], nil
}

// unsettledCalls returns, by execution ID, the masked arguments of an approval's calls whose outcomes need settling.
func unsettledCalls(tx *database.Tx, a *approval.Approval) (map[string]action.JSON, error) {
	unsettled := slices.DeleteFunc(slices.Clone(a.Executions), func(e approval.Execution) bool { return !e.Status.Unsettled() })
	if len(unsettled) == 0 {
		return nil, nil
	}
	if a.Kind == approval.Scoped {
		ids := make([]string, len(unsettled))
		for i, execution := range unsettled {
			ids[i] = execution.ID
		}
		return store.ArgumentsOf(tx, ids)
	}
	masked, arguments := a.Masked(), map[string]action.JSON{}
	for _, execution := range unsettled {
		call, _ := masked.CallWith(execution.OperationHash)
		arguments[execution.ID] = call.Arguments
	}
	return arguments, nil
}
