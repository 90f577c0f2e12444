package identity

const (
	// lockPeople makes changes take turns. No release takes this lock.
	lockPeople = "SELECT pg_advisory_xact_lock(1129534286, 2)"
	// A change that does not hold releases can meet a request that a stuck release has locked. It then gives up and tries
	// again, so that it does not keep the rows that it has locked from other releases.
	limitLockWaits = "SET LOCAL lock_timeout = '25ms'"
)
