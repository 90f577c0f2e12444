// Package loopback tells which hosts are this machine.
package loopback

import (
	"net"
	"strings"
)

// Is reports whether host is localhost or a loopback address. It resolves no name, since DNS can be made to say anything.
func Is(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
