package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/countersign-portal/countersign/internal/evidence"
	"github.com/countersign-portal/countersign/internal/platform/visible"
)

type verifyEvidenceCommand struct {
	File   *os.File `arg:"" help:"A file from an evidence page, or - for standard input."`
	Export *os.File `placeholder:"FILE" help:"An export of the audit log, which must be whole and hold the file's events."`
	AuditKeys
}

func (c *verifyEvidenceCommand) Run(ctx context.Context) error {
	keys, err := c.keys()
	if err != nil {
		return err
	}
	file, err := evidence.Read(c.File)
	if err != nil {
		return err
	}
	report, err := evidence.Verify(file, keys)
	if err != nil {
		return err
	}
	for _, check := range report.Checks {
		fmt.Printf("%-12s %-12s %s\n", check.Name, check.Result, visible.Line(check.Detail))
	}
	if !report.Holds() {
		return errors.New("the evidence does not hold")
	}
	if c.Export != nil {
		if err := report.CheckExport(ctx, c.Export, keys); err != nil {
			return fmt.Errorf("--export: %w", err)
		}
		fmt.Printf("%-12s %-12s %s\n", "Export", evidence.Passed, "It is whole, and holds each of these events, alike in all that is not masked.")
	}
	fmt.Println(visible.Line(fmt.Sprintf("The evidence holds: %s, %s.", file.Title, file.Status)))
	return nil
}
