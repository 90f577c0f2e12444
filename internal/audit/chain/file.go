package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/countersign-portal/countersign/internal/platform/filelock"
)

// lineStart is how every line of an export begins.
var lineStart = fmt.Appendf(nil, `{"version":%d,"seq":`, exportVersion)

var errNoExport = errors.New("it does not end with a line that `portal audit export` wrote")

// File is an export that one process at a time adds to. Its last line is the only record of how far it has got, so
// no crash can make the two disagree.
type File struct {
	// Last is the last event that it held when it was opened. Its Seq is zero if there was none.
	Last       Pin
	file, lock *os.File
}

// OpenFile makes the file if need be, and removes a last line that was cut short.
func OpenFile(ctx context.Context, path string) (_ *File, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Second, errors.New("another export is writing to it"))
	defer cancel()
	f := &File{}
	if f.lock, err = filelock.Acquire(ctx, path); err != nil {
		return nil, err
	}
	if f.file, err = os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0); err == nil {
		err = f.resume()
	}
	if err != nil {
		_ = f.Close() // Nothing was written.
		return nil, err
	}
	return f, nil
}

func (f *File) resume() error {
	size, err := f.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	tail := make([]byte, min(size, maxLineBytes))
	if _, err := f.file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return err
	}
	cut := bytes.LastIndexByte(tail, '\n') + 1
	whole, torn := bytes.TrimSpace(tail[:cut]), tail[cut:]
	if !bytes.HasPrefix(torn, lineStart) && !bytes.HasPrefix(lineStart, torn) {
		return errNoExport
	}
	if len(whole) > 0 {
		text := bytes.TrimPrefix(whole[bytes.LastIndexByte(whole, '\n')+1:], []byte("\uFEFF"))
		if json.Unmarshal(text, &f.Last) != nil || f.Last.Seq < 1 || f.Last.Hash == nil {
			return errNoExport
		}
	}
	return f.file.Truncate(size - int64(len(torn)))
}

// Write returns once the lines are on disk, so that a power cut leaves no hole before later ones.
func (f *File) Write(lines []byte) (int, error) {
	written, err := f.file.Write(lines)
	if err != nil {
		return written, err
	}
	return written, f.file.Sync()
}

// Close lets another process open it.
func (f *File) Close() error { return errors.Join(f.file.Close(), f.lock.Close()) }
