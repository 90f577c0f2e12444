package admin

import (
	"context"
	"errors"
	"time"

	"github.com/countersign-portal/countersign/internal/action"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/store"
)

// A change is something that an admin does and that can widen what runs. Its exported fields are the arguments of its
// request, so they must be all that apply needs. To add one, put it in changeKinds and pass it to makeChange.
type change interface {
	// plan reads what the change would do, and changes nothing. It is called only where the policy has changes.
	plan(*changing) (plan, error)
	// apply makes the change. It returns the reference of its outcome, which may be empty.
	apply(*changing) (reference string, err error)
}

// plan is what a change would do as things stand.
type plan struct {
	// narrows says that nothing could run after the change that could not before it, so it need not wait.
	narrows bool
	// basis is what must still be so when the change is applied. It must not be empty.
	basis map[string]action.JSON
	title string
	// diff is a unified diff, if there is one. forecast is sentences.
	diff     string
	forecast []string
}

// slowForecaster is a change whose forecast takes too long to be made under its locks.
type slowForecaster interface {
	forecast(context.Context, *Service) ([]string, error)
}

// The tools of changes' requests. Open requests hold these names, so they never change.
const (
	publishPolicyTool  = "publish_policy"
	addMappingTool     = "add_role_mapping"
	applyMappingsTool  = "apply_role_mappings"
	createKeyTool      = "create_key"
	rotateKeyTool      = "rotate_key"
	renameClientTool   = "rename_client"
	startObservingTool = "start_observing"
	liftPauseTool      = "lift_pause"
	reinstateTool      = "reinstate_person"
	resetPasskeysTool  = "reset_passkeys"
	matchChatTool      = "match_chat_account"
	giveBackTool       = "give_back_amounts"
)

// changeKinds is every kind of change, by its tool.
var changeKinds = map[string]struct {
	locks locks
	empty func() change
}{
	publishPolicyTool:  {holdsReleases, func() change { return &publication{} }},
	addMappingTool:     {changesPeople, func() change { return &mappingAddition{} }},
	applyMappingsTool:  {takesAway, func() change { return &mappingReplacement{} }},
	createKeyTool:      {changesPeople, func() change { return &keyCreation{} }},
	rotateKeyTool:      {takesAway, func() change { return &keyRotation{} }},
	renameClientTool:   {takesAway, func() change { return &clientRename{} }},
	startObservingTool: {holdsReleases, func() change { return &observing{} }},
	liftPauseTool:      {ownRows, func() change { return &resumption{} }},
	reinstateTool:      {changesPeople, func() change { return &reinstatement{} }},
	resetPasskeysTool:  {ownRows, func() change { return &passkeyReset{} }},
	matchChatTool:      {ownRows, func() change { return &chatMatch{} }},
	giveBackTool:       {ownRows, func() change { return &givingBack{} }},
}

// locks is what a change's transaction takes before anything else.
type locks int

const (
	ownRows locks = iota
	holdsReleases
	// These are identity's Change and TakeAway.
	changesPeople
	takesAway
)

// changing is the transaction of one change.
type changing struct {
	*Service
	tx *database.Tx
	// identity is set under changesPeople and takesAway.
	identity      *identity.Change
	caller        identity.Caller
	out           *lifecycle.Writer
	now           time.Time
	policyVersion int
	// approvalID is set if the change is being applied on a grant.
	approvalID string
	// rehearsal says that the change is only being tried, before someone is asked to approve it.
	rehearsal bool
}

func (c *changing) actAs(caller identity.Caller) {
	c.caller, c.out = caller, c.lifecycle.Writer(c.tx, caller.Actor())
}

// transact runs work, perhaps more than once. It has no time limit of its own, so that it outlasts a stuck release.
func (s *Service) transact(ctx context.Context, taking locks, caller identity.Caller, work func(*changing) error) error {
	run := func(tx *database.Tx, people *identity.Change) (err error) {
		c := &changing{Service: s, tx: tx, identity: people}
		c.actAs(caller)
		// No policy with changes can be published between this read of the version and the commit.
		tx.Defer(database.ShareReleaseLock)
		if c.policyVersion, c.now, err = store.PolicyVersionNow(tx); err != nil {
			return err
		}
		if err := work(c); err != nil {
			return err
		}
		return c.out.Err()
	}
	switch taking {
	case changesPeople:
		return s.people.Change(ctx, func(people *identity.Change) error { return run(people.Tx, people) })
	case takesAway:
		return s.people.TakeAway(ctx, func(people *identity.Change) error { return run(people.Tx, people) })
	case holdsReleases:
		return s.db.Transact(ctx, func(tx *database.Tx) error {
			if err := tx.HoldReleases(); err != nil {
				return err
			}
			return run(tx, nil)
		})
	default:
		return s.lifecycle.Transact(ctx, func(tx *database.Tx) error { return run(tx, nil) })
	}
}

var errMustWait = errors.New("the change needs approval")

// makeChange applies a change, or opens a request for it and returns *approval.ChangeWaits. The caller's right to make
// it must have been checked.
func (s *Service) makeChange(ctx context.Context, caller identity.Caller, tool string, ch change) error {
	return s.unlessItWaits(ctx, caller, tool, ch, func(c *changing) error {
		_, err := ch.apply(c)
		return err
	})
}

// unlessItWaits commits work if a change need not wait. Otherwise it runs work and rolls it back, so that nobody is
// asked to approve what would be refused.
func (s *Service) unlessItWaits(ctx context.Context, caller identity.Caller, tool string, ch change, work func(*changing) error) error {
	var planned plan
	err := s.transact(ctx, changeKinds[tool].locks, caller, func(c *changing) error {
		if caller.IsCommandLine() {
			return work(c)
		}
		versioned, err := s.lifecycle.Policy(c.tx, c.policyVersion)
		if err != nil {
			return err
		}
		if versioned.Policy.Changes == nil {
			return work(c)
		}
		if planned, err = ch.plan(c); err != nil {
			return err
		}
		c.rehearsal = !planned.narrows
		if err := work(c); err != nil || planned.narrows {
			return err
		}
		return errMustWait
	})
	if errors.Is(err, errMustWait) {
		return s.propose(ctx, caller, tool, ch, planned)
	}
	return err
}
