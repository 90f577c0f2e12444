package notify

import (
	"errors"
	"testing"
	"time"

	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"
)

func TestBackoffStaysShortForAnHourAndEndsAfterThreeDays(t *testing.T) {
	t.Parallel()
	var (
		earlier []rivertype.AttemptError
		elapsed time.Duration
		waits   []time.Duration
	)
	for began := time.Unix(0, 0); !givesUp(earlier, errors.New("down"), began.Add(elapsed)); {
		earlier = append(earlier, rivertype.AttemptError{At: began.Add(elapsed)})
		wait := channelBackoff.Wait(len(earlier))
		require.LessOrEqual(t, wait, 5*time.Minute)
		if elapsed < 55*time.Minute {
			require.LessOrEqual(t, wait, 30*time.Second)
		}
		elapsed, waits = elapsed+wait, append(waits, wait)
	}
	require.LessOrEqual(t, waits[0], time.Second)
	require.Greater(t, waits[100], 20*time.Second)
	require.InDelta(t, 72, elapsed.Hours(), 0.1)
	require.Less(t, len(earlier), maxAttempts)
}
