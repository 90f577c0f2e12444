package api

import (
	"net/http"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/admin"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/identity/credential"
)

func (s *server) peopleRoutes() {
	const tag = "People"
	route(s, operation{
		id: "getMe", method: http.MethodGet, path: "/me", tag: tag, summary: "Say who the caller is",
		description: "The person behind a session or a personal token, or the client behind a key.",
	}, s.me)
	route(s, operation{
		id: "listPeople", method: http.MethodGet, path: "/people", tag: tag, summary: "List people by name", description: adminsOnly,
	}, s.listPeople)
	route(s, operation{
		id: "getPerson", method: http.MethodGet, path: "/people/{id}", tag: tag, summary: "Show a person's roles, groups and claims",
		description: "The ID `me` is the caller. Anyone else's takes an admin.",
	}, func(r *request, p byID) (client.Profile, error) {
		profile, err := s.People.Profile(r.ctx, r.caller, p.ID)
		return showProfile(profile), err
	})
	route(s, operation{
		id: "previewOffboarding", method: http.MethodGet, path: "/people/{id}/offboard", tag: tag,
		summary: "Say what offboarding a person would end", description: adminsOnly,
	}, func(r *request, p byID) (client.Offboarding, error) {
		return showOffboarding(s.Administration.PreviewOffboarding(r.ctx, r.caller, p.ID))
	})
	route(s, operation{
		id: "offboardPerson", method: http.MethodPost, path: "/people/{id}/offboard", tag: tag, summary: "Offboard a person",
		description: adminsOnly + " In one transaction it suspends them and ends their sessions, tokens, keys, chat accounts and open approvals.",
	}, func(r *request, p byID) (client.Offboarding, error) {
		return showOffboarding(s.Administration.Offboard(r.ctx, r.caller, p.ID))
	})
	route(s, operation{
		id: "suspendPerson", method: http.MethodPost, path: "/people/{id}/suspend", tag: tag, status: http.StatusNoContent,
		summary: "Take a person's roles and sessions away until they are reinstated", description: adminsOnly,
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.People.SetSuspended(r.ctx, r.caller, p.ID, true)
	})
	route(s, operation{
		id: "reinstatePerson", mayWait: true, method: http.MethodPost, path: "/people/{id}/reinstate", tag: tag, status: http.StatusNoContent,
		summary: "Let a suspended or offboarded person sign in again", description: adminsOnly + " What offboarding ended stays ended.",
	}, func(r *request, p byID) (nothing, error) {
		return nothing{}, s.Administration.Reinstate(r.ctx, r.caller, p.ID)
	})
}

func (s *server) me(r *request, _ nothing) (client.Me, error) {
	me := client.Me{Admin: r.caller.Admin}
	if key := r.caller.Key; key != nil {
		me.Key = &client.CallerKey{ID: key.ID, ClientID: key.ClientID, Client: key.ClientName, OnBehalfOf: key.OnBehalfOf, DefaultProfile: key.DefaultProfile}
		return me, nil
	}
	profile, err := s.People.Profile(r.ctx, r.caller, identity.Me)
	me.Person = new(showProfile(profile))
	return me, err
}

type peopleFilters struct {
	Search    string `query:"q" doc:"Part of a name or an address."`
	Suspended bool   `query:"suspended" doc:"Only those who are suspended, offboarded or deactivated."`
	paged
}

func (s *server) listPeople(r *request, p peopleFilters) (client.PersonList, error) {
	filter := identity.PeopleFilter{Search: p.Search, Suspended: p.Suspended, Cursor: p.Cursor}
	people, next, err := s.People.List(r.ctx, r.caller, filter)
	return client.PersonList{Items: convertAll(people, showPerson), NextCursor: nextCursor(next)}, err
}

func showPerson(p identity.Person) client.Person {
	return client.Person{
		ID: p.PersonID, Name: p.Name, Email: p.Email, EmailVerified: p.EmailVerified, Admin: p.Admin,
		Roles:      convertAll(p.HeldRoles, func(held approval.HeldRole) client.HeldRole { return client.HeldRole(held) }),
		SignedInAt: utc(p.SignedInAt), SuspendedAt: utc(p.SuspendedAt), OffboardedAt: utc(p.OffboardedAt), Deactivated: p.Deactivated,
	}
}

func showProfile(p identity.Profile) client.Profile {
	return client.Profile{
		Person: showPerson(p.Person), Issuer: p.Issuer, Subject: p.Subject, Groups: p.Groups, GroupsReadAt: p.GroupsReadAt.UTC(),
		Refreshable: p.Refreshable, InDirectory: p.InDirectory, Claims: p.Claims,
	}
}

func showOffboarding(ended admin.Offboarding, err error) (client.Offboarding, error) {
	return client.Offboarding{
		Sessions: ended.Sessions, Tokens: ended.Tokens, Canceled: ended.Canceled, Voided: ended.Voided,
		KeyIDs: convertAll(ended.Keys, func(key credential.NamedKey) string { return key.ID }),
	}, err
}
