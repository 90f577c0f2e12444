package identity

import (
	"context"
	"fmt"
	"slices"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/platform/database"
)

// EndRestoredSessions signs everyone out of a database that has been restored, and counts the sessions. Groups that
// stood for the length of a session go stale with it.
func EndRestoredSessions(tx *database.Tx) (int64, error) {
	if err := tx.HoldReleases(); err != nil {
		return 0, err
	}
	ended := tx.Query().Exec(`DELETE FROM sessions`)
	if ended.Error != nil {
		return 0, fmt.Errorf("end the sessions: %w", ended.Error)
	}
	tx.Defer(`DELETE FROM sign_ins`)
	tx.Defer(`UPDATE people SET groups_stand_until = portal_now() WHERE groups_stand_until > portal_now()`)
	return ended.RowsAffected, nil
}

// AdminAddresses lists where to write to the admins, including those named by address who have yet to sign in.
func (d *Directory) AdminAddresses(ctx context.Context) ([]string, error) {
	addresses := slices.Clone(d.adminEmails)
	for filter := (PeopleFilter{}); ; {
		people, next, err := d.People(ctx, CommandLine, filter)
		if err != nil {
			return nil, err
		}
		for _, person := range people {
			address := approval.FoldEmail(person.Email)
			if person.Suspended {
				addresses = slices.DeleteFunc(addresses, func(listed string) bool { return listed == address })
			} else if person.Admin && address != "" && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
		if filter.Cursor = next; next == "" {
			return addresses, nil
		}
	}
}
