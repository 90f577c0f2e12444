package localpg

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// RunningURL is the address of the server that another portal runs in dir, for commands that work beside it.
func RunningURL(dir string) (string, error) {
	// PostgreSQL writes its port on the fourth line of this file.
	const portLine = 3
	s := &Server{options: Options{Dir: dir}}
	status, err := os.ReadFile(filepath.Join(s.path(dataDir), "postmaster.pid"))
	lines := strings.Split(string(status), "\n")
	if err != nil || len(lines) <= portLine {
		return "", errors.New("the portal that uses the private database is still starting; try again in a moment")
	}
	s.port = lines[portLine]
	if err := s.readPassword(); err != nil {
		return "", err
	}
	return s.URL(), nil
}
