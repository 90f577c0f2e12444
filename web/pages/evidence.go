package pages

import (
	"cmp"
	"context"

	"github.com/labstack/echo/v4"

	"github.com/countersign-portal/countersign/client"
	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/platform/problem"
	evidencepage "github.com/countersign-portal/countersign/templates/evidence"
	"github.com/countersign-portal/countersign/templates/ui"
	"github.com/countersign-portal/countersign/web/pages/page"
)

// RegisterEvidence serves the evidence pages of approvals and executions. With ?download, each is its file.
func RegisterEvidence(e *echo.Echo, site *page.Site, files *evidence.Service) {
	serve := func(path string, fileOf func(context.Context, identity.Caller, string) (client.EvidenceFile, error), missing error) {
		e.GET(path+evidencepage.Below, site.SignedIn(func(v *page.Visit) error {
			file, err := fileOf(v.Ctx, v.Caller, v.Param("id"))
			switch {
			case problem.Is(err, problem.NotFound):
				return missing
			case err != nil:
				return err
			case v.QueryParams().Has("download"):
				return download(v, file)
			}
			report, err := files.Check(file)
			if err != nil {
				return err
			}
			return v.Show(evidencepage.Page(v.Layout("Evidence: "+file.Title, ui.History), report))
		}))
	}
	serve("/approvals/:id", files.OfApproval, errNoRequest)
	serve(string(ui.Activity)+"/:id", files.OfExecution, errNoCall)
}

func download(v *page.Visit, file client.EvidenceFile) error {
	header := v.Response().Header()
	header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	header.Set(echo.HeaderContentDisposition, `attachment; filename="evidence-`+cmp.Or(file.ExecutionID, file.ApprovalID)+`.json"`)
	return evidence.Write(v.Response(), file)
}
