package faults_test

import (
	"fmt"
	"sync"
	"time"
)

// record is all that the callers were told.
type record struct {
	stories []*story
	tips    []*tip
	// faulted counts the calls that got no answer, or a server's error.
	faulted int
}

// story is one approval, as its callers saw it.
type story struct {
	number     int
	plot       plot
	approvalID string
	// verdict is the decision that was acknowledged, if one was.
	verdict string
	// revoked is when a cancellation, or the removal of the approver's role, was acknowledged.
	revoked  time.Time
	releases releases
	// sequel is the amendment, or the admin's change that gave the approver their role back.
	sequel *story
	scope  *scope
	pause  *pause
}

// release is one 200 from the gate.
type release struct {
	began, answered time.Time
	executionID     string
	replayed        bool
}

type releases struct {
	mutex sync.Mutex
	all   []release
}

func (r *releases) add(one release) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.all = append(r.all, one)
}

// withSequels lists the stories and their sequels.
func (r record) withSequels() (all []*story) {
	for _, s := range r.stories {
		if all = append(all, s); s.sequel != nil {
			all = append(all, s.sequel)
		}
	}
	return all
}

func (r record) summary() string {
	var revocations, released, replays, scopes, pauses, amendments, changes int
	all := r.withSequels()
	for _, s := range all {
		revocations, released = revocations+count(!s.revoked.IsZero()), released+count(len(s.releases.all) > 0)
		scopes, pauses = scopes+count(s.scope != nil), pauses+count(s.pause != nil)
		amendments, changes = amendments+count(s.plot == amendment), changes+count(s.isChange())
		for _, release := range s.releases.all {
			replays += count(release.replayed)
		}
	}
	refused, givenBack := r.tipsRefusedAndGivenBack()
	return fmt.Sprintf("%d approvals decided, %d revoked, %d released (%d of them by replay), %d remembered, %d amended, %d paused, "+
		"%d admins' changes, %d allowed calls under a limit (%d over it, %d given back), %d calls met a fault",
		len(all), revocations, released, replays, scopes, amendments, pauses, changes, len(r.tips), refused, givenBack, r.faulted)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
