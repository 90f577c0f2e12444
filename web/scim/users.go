package scim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/elimity-com/scim"
	"github.com/elimity-com/scim/schema"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const (
	usersPath    = "/Users"
	maxUserBytes = 64 << 10
)

var userSchema, enterpriseSchema = schema.CoreUserSchema(), schema.ExtensionEnterpriseUser()

type users struct{ Config }

func (h users) Create(r *http.Request, attributes scim.ResourceAttributes) (scim.Resource, error) {
	user := directory.User{Active: true}
	err := describe(&user, attributes)
	if err == nil {
		user, err = h.Directory.CreateUser(r.Context(), user)
	}
	return h.answer(r, user, err)
}

func (h users) Get(r *http.Request, id string) (scim.Resource, error) {
	user, err := h.Directory.User(r.Context(), id)
	return h.answer(r, user, err)
}

func (h users) GetAll(r *http.Request, params scim.ListRequestParams) (scim.Page, error) {
	search, err := searchOf(r, userSchema, params)
	if err != nil {
		return scim.Page{}, h.explain(r, err)
	}
	found, total, err := h.Directory.Users(r.Context(), search)
	page := scim.Page{TotalResults: total, Resources: make([]scim.Resource, len(found))}
	for i, user := range found {
		page.Resources[i] = resourceOf(user.Pushed, attributesOf(user))
	}
	return page, h.explain(r, err)
}

func (h users) Replace(r *http.Request, id string, attributes scim.ResourceAttributes) (scim.Resource, error) {
	user, err := h.Directory.ChangeUser(r.Context(), id, func(user *directory.User) error { return describe(user, attributes) })
	return h.answer(r, user, err)
}

func (h users) Patch(r *http.Request, id string, operations []scim.PatchOperation) (scim.Resource, error) {
	user, err := h.Directory.ChangeUser(r.Context(), id, func(user *directory.User) error { return applyPatch(user, operations) })
	return h.answer(r, user, err)
}

func applyPatch(user *directory.User, operations []scim.PatchOperation) error {
	attributes := attributesOf(*user)
	for _, operation := range operations {
		if err := patchUser(attributes, operation); err != nil {
			return err
		}
	}
	return describe(user, attributes)
}

func (h users) Delete(r *http.Request, id string) error {
	return h.explain(r, h.Directory.DeleteUser(r.Context(), id))
}

func (h users) answer(r *http.Request, user directory.User, err error) (scim.Resource, error) {
	if err != nil {
		return scim.Resource{}, h.explain(r, err)
	}
	return resourceOf(user.Pushed, attributesOf(user)), nil
}

func attributesOf(user directory.User) scim.ResourceAttributes {
	attributes := scim.ResourceAttributes{}
	_ = json.Unmarshal(user.Attributes, &attributes) // describe stored an object.
	attributes["active"] = user.Active
	return attributes
}

type address struct {
	Value, Type string
	Primary     bool
}

// describe makes a user what the attributes say. Silence about active changes nothing, so it never reactivates anyone.
func describe(user *directory.User, attributes scim.ResourceAttributes) error {
	delete(attributes, "password")
	encoded, err := json.Marshal(attributes)
	if err != nil {
		return fmt.Errorf("encode a user: %w", err)
	}
	if len(encoded) > maxUserBytes {
		return problem.New(problem.Invalid, "The user is over %d KiB.", maxUserBytes>>10)
	}
	var sent struct {
		UserName, ExternalID, DisplayName string
		Name                              struct{ Formatted, GivenName, FamilyName string }
		Active                            *bool
		Emails                            []address
	}
	if json.Unmarshal(encoded, &sent) != nil {
		return problem.New(problem.Invalid, "emails must be a list of objects, each with a value.")
	}
	user.UserName, user.ExternalID, user.Attributes = sent.UserName, sent.ExternalID, encoded
	user.Active, user.Email = *cmp.Or(sent.Active, &user.Active), chooseAddress(sent.Emails, sent.UserName)
	user.Name = cmp.Or(sent.DisplayName, sent.Name.Formatted, strings.TrimSpace(sent.Name.GivenName+" "+sent.Name.FamilyName))
	return nil
}

// chooseAddress prefers the primary address, then the work one, then the first, then a userName that is an address.
func chooseAddress(addresses []address, userName string) string {
	addresses = slices.DeleteFunc(append(addresses, address{Value: userName}), func(a address) bool { return !strings.Contains(a.Value, "@") })
	for _, preferred := range []func(address) bool{
		func(a address) bool { return a.Primary },
		func(a address) bool { return strings.EqualFold(a.Type, "work") },
		func(address) bool { return true },
	} {
		if i := slices.IndexFunc(addresses, preferred); i >= 0 {
			return addresses[i].Value
		}
	}
	return ""
}
