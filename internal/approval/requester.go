package approval

// Requester is what is known of the person that an attempt is made for.
type Requester struct {
	// PersonID is empty unless the key is fixed to a person, or someone has the call's address now.
	PersonID string
	// Inactive says that this person, or else the last to have the address, is offboarded or deactivated.
	Inactive bool
}

// IsFor reports whether the request is proven to be this person's, whichever address they have now.
func (a *Approval) IsFor(person Authority) bool {
	return a.PersonID != "" && a.PersonID == person.RequesterID()
}

// mayBeFor is also true when in doubt. Use it only to refuse, never to allow.
func (a *Approval) mayBeFor(person Authority) bool {
	return a.IsFor(person) || person.MayBe(a.OnBehalfOf)
}

// addressPassedOn refuses to spend one person's approval on a call for the next holder of their address.
func (j *judge) addressPassedOn() *Refusal {
	if was, now := j.Approval.PersonID, j.Requester.PersonID; was == "" || now == "" || was == now {
		return nil
	}
	return refuse(AuthorityRevoked, "The address %s has passed to someone else since this request was made.", j.OnBehalfOf)
}
