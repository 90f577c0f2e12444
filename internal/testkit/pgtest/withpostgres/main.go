// Command withpostgres runs a command beside one disposable PostgreSQL, so that every package's tests can share it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/countersign-portal/countersign/internal/platform/localpg"
)

const variable = "PORTAL_TEST_DATABASE_URL"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withpostgres:", err)
		os.Exit(1)
	}
}

func run(command []string) (err error) {
	if len(command) == 0 {
		return errors.New("give a command, such as: go test ./client")
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if os.Getenv(variable) != "" {
		return cmd.Run()
	}
	dir, err := os.MkdirTemp("", "pgtest-")
	if err != nil {
		return err
	}
	server, err := localpg.Start(context.Background(), localpg.Options{Dir: dir, Disposable: true})
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(), variable+"="+server.URL())
	return errors.Join(cmd.Run(), server.Stop())
}
