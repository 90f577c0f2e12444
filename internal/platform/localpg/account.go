package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// account is who PostgreSQL runs as: ourselves, unless we are root, which it refuses.
type account struct{ other *syscall.Credential }

func findAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(found.Uid)
		gid, gidErr := strconv.Atoi(found.Gid)
		return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, errors.Join(uidErr, gidErr)
	}
	return account{}, errors.New("PostgreSQL does not run as root, and there is no user named postgres or nobody to run it as")
}

func (a account) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = "/"
	// Our own settings hold secrets, and PGDATA, PGPORT and the like are meant for some other server.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "PG") || strings.HasPrefix(setting, "PORTAL_")
	})
	// On macOS the server refuses to start without a valid locale.
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.other}
	return cmd
}

// handOver makes path the account's own and returns the name by which cmd can reach it. That name goes through an
// inherited descriptor, so a parent such as /root can stay closed to the account. Close cmd.ExtraFiles after the start.
func (a account) handOver(cmd *exec.Cmd, path string) (string, error) {
	if a.other == nil {
		return path, nil
	}
	if err := a.own(path); err != nil {
		return "", err
	}
	if runtime.GOOS != "linux" {
		return path, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return fmt.Sprintf("/proc/self/fd/%d", syscall.Stderr+len(cmd.ExtraFiles)), nil
}

// own covers the whole tree, because a restored backup belongs to whoever copied it.
func (a account) own(path string) error {
	parent, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }()
	return fs.WalkDir(parent.FS(), filepath.Base(path), func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return parent.Lchown(name, int(a.other.Uid), int(a.other.Gid))
	})
}
