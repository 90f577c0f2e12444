package slack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/countersign-portal/countersign/internal/approval"
	"github.com/countersign-portal/countersign/internal/identity"
	"github.com/countersign-portal/countersign/internal/notify/chat"
	"github.com/countersign-portal/countersign/internal/platform/database"
	"github.com/countersign-portal/countersign/internal/platform/problem"
)

var errOutsider = problem.New(problem.NotEligible, "Only people in the workspace or organization that installed this app can decide in Slack. If you are an approver, use the portal.")

// unlinkedError holds the address at which a Slack user can link their account.
type unlinkedError struct{ offerURL string }

func (unlinkedError) Error() string {
	return fmt.Sprintf("Nothing was decided, because your Slack account is not linked to anyone in the portal. "+
		"Link it, then press the button again. This link lasts %.0f minutes and is for you alone.", chat.OfferLifetime.Minutes())
}

// account refuses anyone but an active person who belongs where the app is installed. Anywhere else, other admins choose the addresses.
func (c *api) account(ctx context.Context, user *slackapi.User) (chat.Account, error) {
	ours, err := c.workspace(ctx)
	if err != nil {
		return chat.Account{}, err
	}
	if !belongs(user, ours) || user.IsStranger || user.Deleted || user.IsBot || user.IsAppUser {
		return chat.Account{}, errOutsider
	}
	return chat.Account{
		UserID: user.ID, Name: cmp.Or(user.RealName, user.Name, user.ID), Email: approval.FoldEmail(strings.TrimSpace(user.Profile.Email)),
		Workspace: ours.Team, Guest: user.IsRestricted || user.IsUltraRestricted,
	}, nil
}

// belongs reports whether a user is in the workspace that installed the app or, if a whole Enterprise Grid
// organization did, in any of its workspaces. Such a token has the organization's ID where a workspace's would be.
func belongs(user *slackapi.User, ours *slackapi.AuthTestResponse) bool {
	inOurOrganization := ours.EnterpriseID != "" && user.Enterprise.EnterpriseID == ours.EnterpriseID
	organizationWide := ours.TeamID == ours.EnterpriseID
	return user.TeamID == ours.TeamID || inOurOrganization && (organizationWide || slices.Contains(user.Enterprise.Teams, ours.TeamID))
}

// callerOf asks Slack on every click, so that someone who has left or become a guest loses their say at once.
func (s *App) callerOf(ctx context.Context, userID string) (identity.Caller, error) {
	user, err := s.forClicks.GetUserInfoContext(ctx, userID)
	if name := code(err); name == "user_not_found" || name == "user_not_visible" {
		return identity.Caller{}, errOutsider
	} else if err != nil {
		return identity.Caller{}, explain("look up "+userID, err)
	}
	account, err := s.forClicks.account(ctx, user)
	if err != nil {
		return identity.Caller{}, err
	}
	personID, err := s.personOf(ctx, account)
	if err != nil {
		return identity.Caller{}, err
	} else if personID != "" {
		return s.People.CallerOf(ctx, personID)
	}
	token, err := s.Accounts.Offer(ctx, account)
	if err != nil {
		return identity.Caller{}, err
	}
	return identity.Caller{}, unlinkedError{offerURL: s.Hub.Links.URL + Service.OfferPath() + token}
}

func (s *App) personOf(ctx context.Context, account chat.Account) (personID string, err error) {
	err = s.Hub.Transact(ctx, func(tx *database.Tx) error {
		personID, err = s.Accounts.PersonOf(tx, account)
		return err
	})
	return personID, err
}

// userOf finds the Slack user that a person's direct messages go to, or "".
func (s *App) userOf(ctx context.Context, person approval.Authority) (userID string, err error) {
	var known bool
	err = s.Hub.Transact(ctx, func(tx *database.Tx) error {
		userID, known, err = s.Accounts.UserOf(tx, person.PersonID)
		return err
	})
	if err != nil || known || !person.EmailVerified {
		return userID, err
	}
	user, err := s.forJobs.GetUserByEmailContext(ctx, person.Email)
	if code(err) == "users_not_found" {
		return "", nil
	} else if err != nil {
		return "", explain("look up "+person.Email, err)
	}
	account, err := s.forJobs.account(ctx, user)
	if problem.Is(err, problem.NotEligible) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if linkedTo, err := s.personOf(ctx, account); err != nil || linkedTo != person.PersonID {
		return "", err
	}
	return user.ID, nil
}
