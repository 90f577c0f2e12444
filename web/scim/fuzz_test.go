package scim

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/elimity-com/scim"
	"github.com/stretchr/testify/require"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
)

// received is what the library hands to the users' handler for one request.
type received struct {
	users
	search     *directory.Search
	operations []scim.PatchOperation
}

func (r *received) GetAll(request *http.Request, params scim.ListRequestParams) (scim.Page, error) {
	if search, err := searchOf(request, userSchema, params); err == nil {
		r.search = &search
	}
	return scim.Page{}, nil
}

func (r *received) Patch(_ *http.Request, _ string, operations []scim.PatchOperation) (scim.Resource, error) {
	r.operations = operations
	return scim.Resource{}, nil
}

func receive(t *testing.T, method, target, body string) *received {
	acceptQuotedBooleans()
	got := &received{}
	server, err := scim.NewServer(&scim.ServerArgs{
		ServiceProviderConfig: &scim.ServiceProviderConfig{SupportFiltering: true, SupportPatch: true},
		ResourceTypes:         []scim.ResourceType{{Name: "User", Endpoint: usersPath, Schema: userSchema, Handler: got}},
	})
	require.NoError(t, err)
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, standardize(httptest.NewRequest(method, Prefix+target, nil), []byte(body)))
	require.Less(t, answer.Code, http.StatusInternalServerError)
	return got
}

// A directory changes whomever a search finds, so a filter must never be read as a wider one or as another.
func FuzzAFilterSeeksWhatItSays(f *testing.F) {
	f.Add(`userName eq "dana@example.com"`, `a"b\c`)
	f.Add(`emails[type eq "work"].value eq "d@example.com" and (externalId EQ "\u00e9")`, `x" or userName pr or id eq "`)
	f.Add(`not (userName eq "a") or active eq true`, `emails[a].value`)
	f.Add(`emails[type eq "work" and type eq "home"]`, "é")
	f.Fuzz(func(t *testing.T, filter, name string) {
		search := func(filter string) *directory.Search {
			return receive(t, http.MethodGet, usersPath+"?filter="+url.QueryEscape(filter), "").search
		}
		if found := search(filter); found != nil && strings.TrimSpace(filter) != "" {
			require.NotEmpty(t, found.Criteria, "the filter would find everyone")
		}
		name = strings.ToValidUTF8(name, "")
		quoted, err := json.Marshal(name)
		require.NoError(t, err)
		if found := search("userName eq " + string(quoted)); found != nil {
			require.Equal(t, []directory.Criterion{{Attribute: "username", Value: name}}, found.Criteria)
		}
	})
}

func FuzzAPatchReactivatesOnlyIfItSaysSo(f *testing.F) {
	f.Add(`{"op":"Replace","value":{"name.givenName":"Dee","password":"x","urn:other:a":1,"title":null}}`)
	f.Add(`{"op":"add","path":"emails[type eq \"home\"].value","value":"h@example.com"},{"op":"remove","path":"name"}`)
	f.Add(`{"op":"add","path":"emails","value":[{"value":"n@example.com","primary":true}]},{"op":"remove","path":"emails[primary eq true].type"}`)
	f.Add(`{"op":"remove","path":"active"}`)
	f.Add(`{"op":"replace","path":"active","value":"True"}`)
	f.Fuzz(func(t *testing.T, sent string) {
		operations := receive(t, http.MethodPatch, usersPath+"/1", `{"schemas":["urn:ietf:params:scim:api:messages:2.0:PatchOp"],"Operations":[`+sent+`]}`).operations
		patched := func() (directory.User, error) {
			user := directory.User{Attributes: []byte(`{"userName":"dana","name":{"givenName":"Dana"},"emails":[{"value":"d@example.com","type":"work"}]}`)}
			err := applyPatch(&user, operations)
			return user, err
		}
		first, firstErr := patched()
		// A patch is applied again after a rollback.
		second, secondErr := patched()
		require.Equal(t, firstErr, secondErr)
		require.Equal(t, first, second)
		saysSo := false
		for _, operation := range operations {
			saysSo = saysSo || operation.Path != nil && strings.EqualFold(operation.Path.AttributePath.AttributeName, "active") && operation.Value == true
		}
		require.True(t, saysSo || !first.Active)
		require.NotContains(t, attributesOf(first), "password")
	})
}
