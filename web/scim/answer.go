package scim

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// heldAnswer keeps back what the library writes, because the library ignores attributes and excludedAttributes, and
// gives the count that was asked for as itemsPerPage.
type heldAnswer struct {
	http.ResponseWriter
	request *http.Request
	status  int
	body    bytes.Buffer
}

func (a *heldAnswer) WriteHeader(status int) { a.status = status }

func (a *heldAnswer) Write(text []byte) (int, error) { return a.body.Write(text) }

// send corrects the answer, and sends it.
func (a *heldAnswer) send() error {
	body := a.body.Bytes()
	var answer rawObject
	if a.status < http.StatusBadRequest && json.Unmarshal(body, &answer) == nil {
		var wanted selection
		if _, found := schemaAt(a.request.URL.Path); found {
			wanted = selectionOf(a.request.URL.Query())
		}
		if listed, isList := answer["Resources"]; isList {
			var resources []rawObject
			if err := json.Unmarshal(listed, &resources); err != nil {
				return err
			}
			for _, resource := range resources {
				wanted.trim(resource, "")
			}
			answer["Resources"], answer["itemsPerPage"] = encode(append([]rawObject{}, resources...)), json.RawMessage(strconv.Itoa(len(resources)))
		} else {
			wanted.trim(answer, "")
		}
		body = encode(answer)
	}
	a.ResponseWriter.WriteHeader(a.status)
	if len(body) == 0 {
		return nil
	}
	_, err := a.ResponseWriter.Write(body)
	return err
}

type rawObject map[string]json.RawMessage

func encode[Value rawObject | []rawObject](value Value) json.RawMessage {
	text, _ := json.Marshal(value) // It has just been read from JSON.
	return text
}

// selection is the attributes that a request wants back, as paths in lower case such as name.givenname.
type selection struct{ only, excluded []string }

func selectionOf(query url.Values) selection {
	paths := func(parameter string) (found []string) {
		for path := range strings.SplitSeq(strings.Join(query[parameter], ","), ",") {
			if path = strings.ToLower(withoutCoreSchema(path)); path != "" {
				found = append(found, path)
			}
		}
		return found
	}
	return selection{only: paths("attributes"), excluded: paths("excludedAttributes")}
}

// wants reports whether any of the attribute at a path is to be returned.
func (s selection) wants(path string) bool {
	if path == "id" || path == "schemas" {
		return true
	}
	named := len(s.only) == 0 || slices.Contains(s.only, path) || slices.Contains(s.only, attributeOf(path)) || namesPartOf(s.only, path)
	return named && !slices.Contains(s.excluded, path)
}

func namesPartOf(paths []string, attribute string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, attribute+".") })
}

// trim deletes what is not wanted from a resource, or from a complex value whose paths start with within.
func (s selection) trim(value rawObject, within string) {
	for name, part := range value {
		path := within + strings.ToLower(name)
		var (
			one     rawObject
			several []rawObject
		)
		switch {
		case !s.wants(path):
			delete(value, name)
		case !namesPartOf(s.only, path) && !namesPartOf(s.excluded, path):
		case json.Unmarshal(part, &one) == nil:
			s.trim(one, path+".")
			value[name] = encode(one)
		case json.Unmarshal(part, &several) == nil:
			for _, entry := range several {
				s.trim(entry, path+".")
			}
			value[name] = encode(several)
		}
	}
}
