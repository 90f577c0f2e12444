// Package filelock takes locks that the kernel releases when the last process holding the file ends.
package filelock

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

const retryDelay = 20 * time.Millisecond

// Acquire waits for the lock on path until ctx ends. Closing the file releases it.
func Acquire(ctx context.Context, path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if errors.Is(err, syscall.EWOULDBLOCK) {
			select {
			case <-time.After(retryDelay):
				continue
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
		}
		_ = file.Close()
		return nil, err
	}
}
