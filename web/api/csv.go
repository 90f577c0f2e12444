package api

import (
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

const csvType = "text/csv; charset=utf-8"

// csvFile is a body that is streamed to the caller.
type csvFile struct {
	name  string
	write func(io.Writer) error
}

func (f csvFile) send(c echo.Context) error {
	err := f.write(download{c.Response(), f.name})
	if err != nil && c.Response().Committed {
		c.Error(err)
		// Cut the connection, or the reader would take the part that was sent for the whole file.
		panic(http.ErrAbortHandler)
	}
	return err
}

// download sends its headers with its first bytes, so that an earlier error can still be answered as a problem.
type download struct {
	response *echo.Response
	name     string
}

func (d download) Write(piece []byte) (int, error) {
	if !d.response.Committed {
		d.response.Header().Set(echo.HeaderContentType, csvType)
		d.response.Header().Set(echo.HeaderContentDisposition, `attachment; filename="`+d.name+`"`)
	}
	// A file may take longer than the server allows a reply, so long as its reader keeps reading.
	if err := http.NewResponseController(d.response).SetWriteDeadline(time.Now().Add(time.Minute)); err != nil {
		return 0, err
	}
	return d.response.Write(piece)
}
