package scim_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
)

const (
	coreUser       = "urn:ietf:params:scim:schemas:core:2.0:User"
	enterpriseUser = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"
)

func TestNoOtherAttributeLosesADeactivationOrARemoval(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	group := w.finance(id)
	const manager = `{"op":"Add","path":"manager","value":[{"$ref":"https://example.com/Users/7","value":"7"}]}`
	require.True(t, w.patchUser(id, manager).Active)
	for _, other := range []string{
		manager, `{"op":"Remove","path":"Manager"}`, `{"op":"Replace","path":"manager.value","value":"7"}`,
		`{"op":"Add","path":"department","value":"Audit"}`, `{"op":"Add","path":"` + enterpriseUser + `:manager.value","value":"7"}`,
		`{"op":"replace","value":{"` + enterpriseUser + `":{"manager":{"value":"7"}},"badge":null}}`,
		`{"op":"Add","path":"extension_9d2f_site","value":"Leeds"}`, `{"op":"Add","path":"name.maidenName","value":"Ruiz"}`,
		`{"op":"Add","path":"addresses[type eq \"work\"].building","value":"B"}`, `{"op":"Add","path":"` + coreUser + `:badge","value":7}`,
		`{"op":"Add","path":"not a path","value":7}`, `{"op":"Replace","path":"meta.lastModified","value":"today"}`,
	} {
		require.False(t, w.patchUser(id, other, `{"op":"Replace","path":"active","value":"False"}`).Active, other)
		require.True(t, w.patchUser(id, reactivate).Active)

		w.patchGroup(group, `{"op":"add","path":"members","value":`+members(id)+`}`)
		w.patchGroup(group, `{"op":"Remove","path":"members","value":`+members(id)+`}`, other)
		require.Empty(t, w.get("/Groups/"+group).Members, other)
	}
	for _, deactivation := range []string{
		`{"op":"replace","path":"` + coreUser + `:Active","value":false}`, `{"op":"replace","value":{"` + coreUser + `":{"active":false}}}`,
		`{"op":"add","value":{"active":false,"manager":"7","badge":7}}`,
	} {
		w.patchUser(id, reactivate)
		w.directory.Do(http.MethodPatch, "/Users/"+id,
			`{"schemas":["urn:ietf:params:scim:api:messages:2.0:PatchOp","`+enterpriseUser+`"],"Operations":[`+deactivation+`]}`).Want(http.StatusOK)
		require.False(t, w.get("/Users/"+id).Active, deactivation)
	}
	w.patchUser(id, reactivate)
	w.directory.Do(http.MethodPut, "/Users/"+id, `{`+userSchema+`,"userName":"dana","active":false,"manager":"7","badge":7}`).Want(http.StatusOK)
	require.False(t, w.get("/Users/"+id).Active)

	// A removal that cannot be read is not passed over.
	w.patch("/Groups/"+group, `{"op":"remove","path":"members[badge eq 7]"}`).Want(http.StatusBadRequest)
}

func TestADeactivationHoldsThoughTheRestOfItsChangeIsRefused(t *testing.T) {
	w := start(t)
	id := w.user("dana")
	w.user("taken")
	for other, status := range map[string]int{
		`"title":7`: http.StatusBadRequest, `"roles":["admin"]`: http.StatusBadRequest, `"displayName":"a\u0000b"`: http.StatusBadRequest,
		`"userName":""`: http.StatusBadRequest, `"userName":"taken@example.com"`: http.StatusConflict,
	} {
		faulty := `{"op":"Add","value":{` + other + `}}`
		w.patch("/Users/"+id, faulty, deactivate).Want(status)
		require.Equal(t, resource{ID: id, UserName: "dana@Example.com"}, w.get("/Users/"+id), other)
		w.patch("/Users/"+id, faulty, reactivate).Want(status)
		require.False(t, w.get("/Users/"+id).Active, other)

		w.patchUser(id, reactivate)
		w.patch("/Users/"+id, faulty, deactivate, reactivate).Want(status)
		require.True(t, w.get("/Users/"+id).Active, other)
		w.directory.Do(http.MethodPut, "/Users/"+id, `{`+userSchema+`,"userName":"dana","active":false,`+other+`}`).Want(status)
		require.Equal(t, resource{ID: id, UserName: "dana@Example.com"}, w.get("/Users/"+id), other)
		w.patchUser(id, reactivate)
	}
}

func TestFiltersOnAttributesThatAreNotKept(t *testing.T) {
	w := start(t)
	id := w.create("/Users", `{`+userSchema+`,"userName":"a eq b","externalId":"dreyes"}`)
	for _, more := range []string{
		`manager eq "7"`, `manager eq ` + id, `manager.value eq "7"`, enterpriseUser + `:manager eq "7"`, `badge eq 7`,
		`urn:example:2.0:User:externalId eq "dreyes"`, `active eq false`,
	} {
		require.Empty(t, w.found("/Users?attributes=id&", `id eq "`+id+`" and `+more), more)
	}
	for _, filter := range []string{`externalId eq dreyes`, `id eq ` + id + ` and active eq true`, coreUser + `:userName eq "a eq b"`} {
		require.Equal(t, []string{id}, w.found("/Users?", filter), filter)
	}
	alone := w.directory.Get("/Users?filter=" + url.QueryEscape(enterpriseUser+`:employeeNumber eq "7"`))
	require.Contains(t, alone.Want(http.StatusBadRequest).Body, "invalidFilter")
}

func TestAPageSaysHowManyItHolds(t *testing.T) {
	w := start(t)
	for _, name := range []string{"a", "b", "c"} {
		w.user(name)
		w.create("/Groups", `{`+groupSchema+`,"displayName":"`+name+`"}`)
	}
	type page struct {
		list
		ItemsPerPage int
	}
	for query, want := range map[string]struct{ startIndex, items int }{
		"": {1, 3}, "count=100": {1, 3}, "count=2": {1, 2}, "startIndex=3&count=2": {3, 1}, "startIndex=9": {9, 0},
		"count=0": {1, 0}, "count=-1": {1, 0}, "startIndex=0&count=1": {1, 1},
	} {
		for _, path := range []string{"/Users?", "/Groups?"} {
			got := portaltest.Decode[page](w.directory.Get(path + query).Want(http.StatusOK))
			require.Equal(t, []int{3, want.startIndex, want.items, want.items}, []int{got.TotalResults, got.StartIndex, got.ItemsPerPage, len(got.Resources)}, path+query)
		}
	}
	require.Contains(t, w.directory.Get("/ResourceTypes").Body, `"itemsPerPage":2,`)
}

func TestAnAnswerHoldsTheAttributesThatWereAskedFor(t *testing.T) {
	w := start(t)
	id := w.create("/Users", `{`+userSchema+`,"userName":"dana","name":{"givenName":"Dana","familyName":"Reyes"},"emails":[{"type":"work","value":"d@example.com"}]}`)
	group := w.finance(id)
	type attributes = map[string]json.RawMessage
	for _, c := range []struct{ path, id, query, want string }{
		{"/Users", id, "attributes=id", `{}`},
		{"/Users", id, "attributes=USERNAME,+active,manager", `{"userName":"dana","active":true}`},
		{"/Users", id, "attributes=" + coreUser + ":name.givenName,emails.value", `{"name":{"givenName":"Dana"},"emails":[{"value":"d@example.com"}]}`},
		{"/Users", id, "attributes=meta.resourceType", `{"meta":{"resourceType":"User"}}`},
		{"/Users", id, "excludedAttributes=id,schemas,meta,emails,name.familyName", `{"userName":"dana","active":true,"name":{"givenName":"Dana"}}`},
		{"/Groups", group, "attributes=displayName", `{"displayName":"Finance"}`},
		{"/Groups", group, "attributes=members.value", `{"members":` + members(id) + `}`},
		{"/Groups", group, "excludedAttributes=meta,displayName,members.display", `{"members":` + members(id) + `}`},
	} {
		one := portaltest.Decode[attributes](w.directory.Get(c.path + "/" + c.id + "?" + c.query).Want(http.StatusOK))
		listed := portaltest.Decode[struct{ Resources []attributes }](w.directory.Get(c.path + "?" + c.query).Want(http.StatusOK))
		require.Equal(t, []attributes{one}, listed.Resources, c.query)
		require.Subset(t, slices.Collect(maps.Keys(one)), []string{"id", "schemas"}, c.query)
		delete(one, "id")
		delete(one, "schemas")
		rest, err := json.Marshal(one)
		require.NoError(t, err)
		require.JSONEq(t, c.want, string(rest), c.query)
	}
	require.Equal(t, resource{ID: id, UserName: "dana"}, w.patchUser(id+"?attributes=userName", reactivate))
	renamed := w.patch("/Groups/"+group+"?attributes=displayName", `{"op":"replace","path":"displayName","value":"Audit"}`)
	require.Equal(t, resource{ID: group, DisplayName: "Audit"}, portaltest.Decode[resource](renamed.Want(http.StatusOK)))
}
