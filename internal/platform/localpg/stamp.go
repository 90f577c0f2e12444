package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/djherbis/times"
)

// The stamp is a file that holds its own inode number and time of creation. A copy has others, while a change of
// owner or a rename keeps both.
const stampFile = "countersign.stamp"

func (s *Server) stampPath() string { return filepath.Join(s.path(dataDir), stampFile) }

// Copied reports whether the data has been copied since it was last stamped.
func (s *Server) Copied() (bool, error) {
	written, err := os.ReadFile(s.stampPath())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	actual, err := identify(s.stampPath())
	return string(written) != actual, err
}

// Stamp marks the data as the original. It makes a new file each time, so that an earlier copy is noticed even if it
// is written over the files that are there.
func (s *Server) Stamp() error {
	file, err := os.Create(s.stampPath() + ".new")
	if err != nil {
		return err
	}
	identity, err := identify(file.Name())
	if err == nil {
		_, err = file.WriteString(identity)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.stampPath())
}

func identify(path string) (string, error) {
	info, statErr := os.Stat(path)
	moments, timesErr := times.Stat(path)
	if err := errors.Join(statErr, timesErr); err != nil {
		return "", err
	}
	var created int64
	if moments.HasBirthTime() {
		created = moments.BirthTime().UnixNano()
	}
	return fmt.Sprintln(info.Sys().(*syscall.Stat_t).Ino, created), nil
}
