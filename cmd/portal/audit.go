package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/audit/chain"
	"github.com/countersign-portal/countersign/internal/identity/passkey"
)

type auditCommands struct {
	Audit struct {
		Export         exportCommand         `cmd:"" help:"Write the audit log as JSON lines, once or as it grows."`
		Verify         verifyCommand         `cmd:"" help:"Check the audit log in the database, or an export. Exits 0 only if it is whole."`
		VerifyEvidence verifyEvidenceCommand `cmd:"" help:"Check a file from an evidence page, offline. Exits 0 only if it holds."`
		Key            auditKeyCommand       `cmd:"" help:"Print the public key that checks the audit log."`
	} `cmd:"" help:"Export and verify the audit log."`
	AfterRestore afterRestoreCommand `cmd:"" help:"Void the open approvals and sessions after a restore that the portal cannot notice, such as a disk snapshot."`
}

// withSealedLog is withDatabase, after giving the sealer a moment for what has just happened.
func withSealedLog(ctx context.Context, log *slog.Logger, storage app.Storage, work func(*app.Database) error) error {
	storage.KeepSchema = true
	return withDatabase(ctx, log, storage, func(db *app.Database) error {
		sealed, err := chain.AwaitSealer(ctx, db.DB)
		if err != nil {
			return fmt.Errorf("%w; check that PORTAL_DATABASE_URL names a database that a portal has served", err)
		}
		if !sealed {
			log.Warn("the newest events are not sealed yet, and are left out; a running `portal serve` seals them")
		}
		return work(db)
	})
}

type verifyCommand struct {
	File       string   `arg:"" optional:"" help:"An export, or - for standard input. Without one, the database is checked."`
	Checkpoint []string `placeholder:"SEQ:HASH" help:"A checkpoint from an earlier run, which the log must still contain."`
	After      string   `placeholder:"SEQ:HASH" help:"For a partial export: the checkpoint of the event before its first."`
	Approval   string   `placeholder:"ID" help:"Also list the votes on this request, each with its passkey check."`
	app.Storage
	AuditKeys
}

func (c *verifyCommand) Run(ctx context.Context, log *slog.Logger) error {
	trust, err := c.trust()
	if err != nil {
		return err
	}
	votes := &voteCheck{approvalID: strings.ToLower(strings.TrimSpace(c.Approval))}
	votes.Partial, trust.Check = trust.After.Seq > 0, votes.read
	var last chain.Pin
	if c.File != "" {
		last, err = c.verifyFile(ctx, trust)
	} else {
		err = withSealedLog(ctx, log, c.Storage, func(db *app.Database) (err error) {
			last, err = chain.VerifyDatabase(ctx, db.DB, trust)
			return err
		})
	}
	switch {
	case err != nil:
		return err
	case last.Seq == 0:
		return errors.New("no event has been sealed in this database: it is new, it was wiped, or PORTAL_DATABASE_URL names the wrong one")
	default:
		fmt.Printf("The audit chain is whole from event %d to event %d.\nKeep this elsewhere, and pass it next time: --checkpoint %s\n",
			trust.After.Seq+1, last.Seq, last)
	}
	return votes.report()
}

// voteCheck checks every passkey's signature, and keeps the votes on one request.
type voteCheck struct {
	passkey.Auditor
	approvalID string
	votes      []*passkey.Vote
}

func (c *voteCheck) read(e *chain.Entry) error {
	vote, err := c.Read(e)
	if vote != nil && vote.ApprovalID == c.approvalID {
		c.votes = append(c.votes, vote)
	}
	return err
}

func (c *voteCheck) report() error {
	if c.Signed > 0 && c.Unchecked == 0 {
		fmt.Printf("Every passkey's signature holds. Votes that have one: %d.\n", c.Signed)
	}
	if c.Unchecked > 0 {
		fmt.Printf("Votes whose passkey is not in this part of the log, so that its signature was not checked: %d.\n", c.Unchecked)
	}
	if c.approvalID != "" && len(c.votes) == 0 {
		return fmt.Errorf("the log holds no vote on the request %q", c.approvalID)
	}
	for _, vote := range c.votes {
		fmt.Println(vote)
	}
	return nil
}

func (c *verifyCommand) verifyFile(ctx context.Context, trust chain.Trust) (chain.Pin, error) {
	var export io.Reader = os.Stdin
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return chain.Pin{}, err
		}
		defer func() { _ = file.Close() }()
		export = file
	}
	return chain.VerifyExport(ctx, export, trust)
}

func (c *verifyCommand) trust() (trust chain.Trust, err error) {
	if c.After != "" {
		if trust.After, err = chain.ParsePin(c.After); err != nil {
			return trust, fmt.Errorf("--after: %w", err)
		}
		if c.File == "" {
			return trust, errors.New("--after is for a partial export; name its file")
		}
	}
	for _, text := range c.Checkpoint {
		pin, err := chain.ParsePin(text)
		if err != nil {
			return trust, fmt.Errorf("--checkpoint: %w", err)
		}
		if pin.Seq <= trust.After.Seq && pin.String() != trust.After.String() {
			return trust, fmt.Errorf("--checkpoint: an export that starts after event %d cannot show event %d", trust.After.Seq, pin.Seq)
		}
		trust.Pins = append(trust.Pins, pin)
	}
	trust.Keys, err = c.keys()
	return trust, err
}

// AuditKeys is the flags that say which keys to trust.
type AuditKeys struct {
	PublicKey []string `env:"PORTAL_AUDIT_PUBLIC_KEY" placeholder:"HEX" help:"The key from 'portal audit key'. With it, no secret key is needed."`
	app.Secrets
}

func (c *AuditKeys) keys() (keys []chain.Key, err error) {
	for _, text := range c.PublicKey {
		key, err := chain.ParseKey(text)
		if err != nil {
			return nil, fmt.Errorf("--public-key: %w", err)
		}
		keys = append(keys, key)
	}
	switch {
	case len(keys) > 0:
		return keys, nil
	case strings.TrimSpace(c.SecretKey) == "":
		return nil, errors.New("give --public-key, which `portal audit key` prints on the server, or set PORTAL_SECRET_KEY: anyone can sign a log with a key of their own")
	}
	ring, err := c.Keyring()
	if err != nil {
		return nil, err
	}
	return chain.KeysOf(ring), nil
}

type auditKeyCommand struct{ app.Secrets }

func (c *auditKeyCommand) Run() error {
	ring, err := c.Keyring()
	if err == nil {
		fmt.Println(chain.KeysOf(ring)[0])
	}
	return err
}
