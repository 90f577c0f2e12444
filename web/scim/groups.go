package scim

import (
	"net/http"
	"slices"
	"strings"

	"github.com/elimity-com/scim"
	"github.com/elimity-com/scim/schema"
	"github.com/scim2/filter-parser/v2"

	directory "github.com/countersign-portal/countersign/internal/identity/scim"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

const groupsPath = "/Groups"

var groupSchema = schema.CoreGroupSchema()

// A member that cannot be read must not pass for a removal that was made.
var errMemberForm = problem.New(problem.Invalid,
	`Give members as a list such as [{"value":"ID"}], or remove one at the path members[value eq "ID"].`)

var stepKinds = map[string]directory.StepKind{
	scim.PatchOperationAdd: directory.AddMembers, scim.PatchOperationRemove: directory.RemoveMembers, scim.PatchOperationReplace: directory.ReplaceMembers,
}

type groups struct{ Config }

func (h groups) Create(r *http.Request, attributes scim.ResourceAttributes) (scim.Resource, error) {
	edit, err := wholeGroup(attributes)
	if err != nil {
		return scim.Resource{}, h.explain(r, err)
	}
	id, err := h.Directory.CreateGroup(r.Context(), edit)
	if err != nil {
		return scim.Resource{}, h.explain(r, err)
	}
	return h.Get(r, id)
}

func (h groups) Get(r *http.Request, id string) (scim.Resource, error) {
	page, err := h.find(r, directory.Search{Criteria: []directory.Criterion{{Attribute: "id", Value: id}}, Limit: 1})
	if len(page.Resources) == 1 {
		return page.Resources[0], nil
	}
	if err == nil {
		err = problem.New(problem.NotFound, "There is no such group.")
	}
	return scim.Resource{}, h.explain(r, err)
}

func (h groups) GetAll(r *http.Request, params scim.ListRequestParams) (page scim.Page, err error) {
	search, err := searchOf(r, groupSchema, params)
	if err == nil {
		page, err = h.find(r, search)
	}
	return page, h.explain(r, err)
}

func (h groups) find(r *http.Request, search directory.Search) (scim.Page, error) {
	withMembers := selectionOf(r.URL.Query()).wants("members")
	found, total, err := h.Directory.Groups(r.Context(), search, withMembers)
	page := scim.Page{TotalResults: total, Resources: make([]scim.Resource, len(found))}
	for i, group := range found {
		attributes := scim.ResourceAttributes{"displayName": group.DisplayName}
		if withMembers {
			members := make([]map[string]string, len(group.Members))
			for j, member := range group.Members {
				members[j] = map[string]string{"value": member.ID, "display": member.UserName}
			}
			attributes["members"] = members
		}
		page.Resources[i] = resourceOf(group.Pushed, attributes)
	}
	return page, err
}

func (h groups) Replace(r *http.Request, id string, attributes scim.ResourceAttributes) (scim.Resource, error) {
	edit, err := wholeGroup(attributes)
	if err == nil {
		err = h.Directory.ChangeGroup(r.Context(), id, edit)
	}
	if err != nil {
		return scim.Resource{}, h.explain(r, err)
	}
	return h.Get(r, id)
}

// Patch answers 204 unless attributes are asked for, so that adding one member to a large group costs no more than
// adding one to a small one.
func (h groups) Patch(r *http.Request, id string, operations []scim.PatchOperation) (scim.Resource, error) {
	var edit directory.GroupEdit
	for _, operation := range operations {
		if err := patchGroup(&edit, operation); err != nil {
			return scim.Resource{}, h.explain(r, err)
		}
	}
	if err := h.Directory.ChangeGroup(r.Context(), id, edit); err != nil || len(selectionOf(r.URL.Query()).only) == 0 {
		return scim.Resource{}, h.explain(r, err)
	}
	return h.Get(r, id)
}

func (h groups) Delete(r *http.Request, id string) error {
	return h.explain(r, h.Directory.DeleteGroup(r.Context(), id))
}

func wholeGroup(attributes object) (directory.GroupEdit, error) {
	ids, err := memberIDs(attributes["members"])
	return directory.GroupEdit{
		DisplayName: new(textAt(attributes, "displayName")), ExternalID: new(textAt(attributes, "externalId")),
		Steps: []directory.MemberStep{{Kind: directory.ReplaceMembers, UserIDs: ids}},
	}, err
}

func patchGroup(edit *directory.GroupEdit, operation scim.PatchOperation) error {
	if operation.Path == nil {
		return nil
	}
	text, _ := operation.Value.(string)
	if operation.Op == scim.PatchOperationRemove {
		text = ""
	}
	switch strings.ToLower(operation.Path.AttributePath.AttributeName) {
	case "displayname":
		edit.DisplayName = &text
	case "externalid":
		edit.ExternalID = &text
	default:
		step, err := stepOf(operation)
		// Entra sends an operation for each member. Run together, they cost one statement.
		if last := len(edit.Steps) - 1; last >= 0 && edit.Steps[last].Kind == step.Kind && step.Kind != directory.ReplaceMembers {
			edit.Steps[last].UserIDs = append(edit.Steps[last].UserIDs, step.UserIDs...)
		} else {
			edit.Steps = append(edit.Steps, step)
		}
		return err
	}
	return nil
}

func stepOf(operation scim.PatchOperation) (step directory.MemberStep, err error) {
	path := operation.Path
	step.Kind = stepKinds[operation.Op]
	switch {
	case path.SubAttribute != nil || path.AttributePath.SubAttribute != nil:
		return step, errMemberForm
	case path.ValueExpression != nil:
		named, err := equalities(path.ValueExpression, filter.OR, "")
		if err != nil || step.Kind != directory.RemoveMembers || slices.ContainsFunc(named, func(c directory.Criterion) bool { return c.Attribute != "value" }) {
			return step, errMemberForm
		}
		for _, member := range named {
			step.UserIDs = append(step.UserIDs, member.Value)
		}
	case operation.Value == nil:
		// With no value, a removal is of everyone. With Entra's list, it is of those listed.
		step.Kind = directory.ReplaceMembers
	default:
		step.UserIDs, err = memberIDs(operation.Value)
	}
	return step, err
}

func memberIDs(members any) (ids []string, err error) {
	list, isList := members.([]any)
	for _, member := range list {
		ids = append(ids, textAt(member, "value"))
	}
	if members != nil && !isList || slices.Contains(ids, "") {
		return nil, errMemberForm
	}
	return ids, nil
}
