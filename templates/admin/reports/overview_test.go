package reports

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARateIsRoundedButNeverToAllOrNone(t *testing.T) {
	for want, of := range map[string][2]int{"93%": {13, 14}, "67%": {2, 3}, "99%": {999, 1000}, "1%": {1, 1000}, "0%": {0, 5}, "100%": {5, 5}} {
		require.Equal(t, want, rate(of[0], of[1]))
	}
}
