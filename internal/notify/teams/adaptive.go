package teams

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/countersign-portal/countersign/internal/platform/visible"
)

const (
	// Teams takes 28 KB. The body's JSON is kept well below half of that, so a card fits even if counted in UTF-16.
	maxBodyBytes  = 11_000
	maxLabelRunes = 80
	maxValueRunes = 300
)

// The parts of an Adaptive Card that the portal uses.
type (
	message struct {
		Type        string       `json:"type"`
		Attachments []attachment `json:"attachments"`
	}
	attachment struct {
		ContentType string  `json:"contentType"`
		Content     content `json:"content"`
	}
	content struct {
		Type    string      `json:"type"`
		Version string      `json:"version"`
		Body    []paragraph `json:"body"`
		Actions []link      `json:"actions"`
	}
	// paragraph is a RichTextBlock. Unlike a TextBlock or a FactSet, it is not read as Markdown.
	paragraph struct {
		Type    string `json:"type"`
		Spacing string `json:"spacing,omitempty"`
		Inlines []run  `json:"inlines"`
	}
	run struct {
		Type     string `json:"type"`
		Text     string `json:"text"`
		Size     string `json:"size,omitempty"`
		Weight   string `json:"weight,omitempty"`
		Color    string `json:"color,omitempty"`
		FontType string `json:"fontType,omitempty"`
	}
	link struct {
		Type  string `json:"type"`
		Title string `json:"title"`
		URL   string `json:"url"`
	}
)

// card collects paragraphs until it is full. All text goes in through add.
type card struct {
	body      []paragraph
	link      link
	bytes     int
	shortened bool
}

func newCard(linkTitle, url string) *card {
	return &card{link: link{Type: "Action.OpenUrl", Title: linkTitle, URL: url}}
}

func (c *card) full() bool { return c.bytes > maxBodyBytes }

func (c *card) add(spacing string, runs ...run) {
	for i := range runs {
		// Even a TextRun would show {{DATE(…)}} and {{TIME(…)}} as a date and a time.
		runs[i].Type, runs[i].Text = "TextRun", strings.ReplaceAll(visible.Line(runs[i].Text), "{{", "{⟨U+007B⟩")
	}
	block := paragraph{Type: "RichTextBlock", Spacing: spacing, Inlines: runs}
	encoded, _ := json.Marshal(block) // Strings always encode.
	if c.bytes += len(encoded) + len(","); !c.full() {
		c.body = append(c.body, block)
	}
}

func (c *card) cut(text string, runes int) string {
	if short := fmt.Sprintf("%.*s", runes, text); short != text {
		c.shortened = true
		return short + "…"
	}
	return text
}

func (c *card) message() message {
	body := c.body
	if c.shortened || c.full() {
		note := run{Type: "TextRun", Text: "Part of this request is left out here. The portal shows all of it.", Color: "Warning"}
		body = append(body, paragraph{Type: "RichTextBlock", Inlines: []run{note}})
	}
	return message{Type: "message", Attachments: []attachment{{
		ContentType: "application/vnd.microsoft.card.adaptive",
		Content:     content{Type: "AdaptiveCard", Version: "1.4", Body: body, Actions: []link{c.link}},
	}}}
}
