package evidence

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

// Read parses a file as it may have been saved: in UTF-8 or UTF-16, with any spacing and order of keys.
func Read(from io.Reader) (file client.EvidenceFile, err error) {
	// A field that the signature does not cover could say anything.
	err = json.UnmarshalRead(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), &file, json.RejectUnknownMembers(true))
	if err != nil {
		return file, fmt.Errorf("this is not an evidence file, or it was changed, or a newer portal made it: %.300s", visible.Line(err.Error()))
	}
	if file.Format != format {
		return file, fmt.Errorf("the file's format is %.60q, and this portal reads %q", file.Format, format)
	}
	return file, nil
}

// Write writes a file for people to read, with hidden characters escaped.
func Write(to io.Writer, file client.EvidenceFile) error {
	text, err := json.Marshal(file, jsontext.WithIndent("  "))
	if err == nil {
		_, err = to.Write(append(visible.JSON(text), '\n'))
	}
	return err
}

// digestOf is what the file's signature signs.
func digestOf(file client.EvidenceFile) (chain.Hex, error) {
	file.Signature = ""
	return approval.DigestJSON(file)
}
