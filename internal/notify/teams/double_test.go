package teams_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
)

const (
	workflowPath = "/workflows/7f3a91/triggers/manual/paths/invoke"
	signature    = "hunter2hunter2"
)

// posted is what a reader would see of a card.
type posted struct{ text, link string }

// workflow is a strict double of a Workflows webhook. It fails the test on a post that Teams would refuse, or that has
// anything but plain text and one link.
type workflow struct {
	url string

	mu    sync.Mutex
	cards []posted
	// fault, if set, answers in the workflow's place.
	fault http.HandlerFunc
}

func startWorkflow(t *testing.T) *workflow {
	w := &workflow{}
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.fault != nil {
			w.fault(reply, r)
			return
		}
		w.cards = append(w.cards, readCard(t, r))
		reply.WriteHeader(http.StatusAccepted)
	}))
	t.Cleanup(server.Close)
	w.url = server.URL + workflowPath + "?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sig=" + signature
	return w
}

func (w *workflow) fail(fault http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = fault
}

// take returns the cards posted since it was last called.
func (w *workflow) take() (cards []posted) {
	w.mu.Lock()
	defer w.mu.Unlock()
	cards, w.cards = w.cards, nil
	return cards
}

func readCard(t *testing.T, r *http.Request) (card posted) {
	assert.Equal(t, []string{http.MethodPost, workflowPath, signature, "application/json"},
		[]string{r.Method, r.URL.Path, r.URL.Query().Get("sig"), r.Header.Get("Content-Type")})
	body, err := io.ReadAll(r.Body)
	assert.NoError(t, err)
	assert.LessOrEqual(t, max(len(body), 2*len(utf16.Encode([]rune(string(body))))), 28_000)

	var message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body          []struct {
					Type, Spacing string
					Inlines       []struct{ Type, Text, Size, Weight, Color, FontType string }
				}
				Actions []struct{ Type, Title, URL string }
			}
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if !assert.NoError(t, decoder.Decode(&message)) || !assert.Len(t, message.Attachments, 1) {
		return card
	}
	content := message.Attachments[0].Content
	assert.Equal(t, []string{"message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard", "1.4"},
		[]string{message.Type, message.Attachments[0].ContentType, content.Type, content.Version})
	var text strings.Builder
	for _, block := range content.Body {
		assert.Equal(t, "RichTextBlock", block.Type, "other blocks are read as Markdown")
		for _, inline := range block.Inlines {
			assert.Equal(t, "TextRun", inline.Type)
			assert.NotEmpty(t, inline.Text)
			assert.NotRegexp(t, `\{\{(DATE|TIME)|\n`, inline.Text)
			text.WriteString(inline.Text)
		}
		text.WriteString("\n")
	}
	if assert.Len(t, content.Actions, 1) {
		assert.Equal(t, "Action.OpenUrl", content.Actions[0].Type)
		card.link = content.Actions[0].URL
	}
	card.text = text.String()
	return card
}
