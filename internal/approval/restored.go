package approval

import "github.com/countersign-portal/countersign/internal/platform/problem"

// DatabaseRestored is why an approval is stale that was open in a database that has gone back.
const DatabaseRestored problem.Code = "database_restored"

// WhyRestored explains such an approval, and warns whoever is asked about its call again.
func WhyRestored() *Refusal {
	return refuse(DatabaseRestored, "The portal's database was restored to an earlier state, so this call may already have run.")
}

// MayHaveRun reports whether a restore may have lost the record of this approval's release.
func (a *Approval) MayHaveRun() bool { return a.StaleReason == DatabaseRestored }
