package page

import (
	"encoding/base64"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/internal/platform/secret"
	"github.com/countersign-portal/countersign/templates/ui"
)

const authorPurpose secret.Purpose = "form author"

// proveAuthor lets a form say whose it is after their session has ended. The proof gives no authority.
func (s *Site) proveAuthor(personID string) string {
	return base64.RawURLEncoding.EncodeToString(s.Keys.Encrypt(authorPurpose, []byte(personID), ""))
}

// authorOf is the ID of the person to whom the sent form was shown. It reports false if the portal did not make the form.
func (s *Site) authorOf(c echo.Context) (personID string, proven bool) {
	proof, err := base64.RawURLEncoding.DecodeString(field(c, ui.AuthorField))
	if err != nil {
		return "", false
	}
	id, err := s.Keys.Decrypt(authorPurpose, proof, "")
	return string(id), err == nil
}
