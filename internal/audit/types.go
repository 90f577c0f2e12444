package audit

import (
	"cmp"
	"maps"
	"slices"
)

// labels is the one list of event types. A test holds it to the Type constants of every package.
var labels = map[Type]string{
	"tool_call_require_approval": "Approval requested",
	"tool_call_allowed":          "Call allowed",
	"tool_call_observed":         "Call observed",
	"tool_call_denied":           "Call refused",
	"decision_recorded":          "Vote cast",
	"approval_overridden":        "Override",
	"approval_amended":           "Call amended",
	"approval_remembered":        "Approval remembered",
	"approval_commented":         "Comment added",
	"approval_granted":           "Request approved",
	"approval_denied":            "Request denied",
	"approval_consumed":          "Call released",
	"approval_expired":           "Request expired",
	"approval_canceled":          "Request canceled",
	"approval_stale":             "Approval went stale",
	"approval_rerouted":          "Request re-routed",
	"approval_stage_completed":   "Stage completed",
	"approval_escalated":         "Request escalated",
	"batch_member_stale":         "Batch member went stale",
	"denial_lifted":              "Denial lifted",
	"secrets_revealed":           "Masked values revealed",
	"run_canceled":               "Run canceled",
	"release_replayed":           "Release replayed",
	"execution_reported":         "Outcome reported",
	"policy_published":           "Policy published",

	"calls_paused":        "Calls paused",
	"calls_resumed":       "Calls resumed",
	"observation_started": "Observation started",
	"observation_ended":   "Observation ended",

	"person_signed_in":       "Person signed in",
	"person_signed_out":      "Person signed out",
	"person_changed":         "Person changed",
	"person_suspended":       "Person suspended",
	"person_offboarded":      "Person offboarded",
	"person_reinstated":      "Person reinstated",
	"role_mapping_added":     "Role mapping added",
	"role_mapping_removed":   "Role mapping removed",
	"role_mapping_changed":   "Role mapping's end changed",
	"role_mapping_expired":   "Role mapping expired",
	"client_renamed":         "Client renamed",
	"client_retired":         "Client retired",
	"client_key_expiring":    "Key expires soon",
	"client_key_created":     "Key created",
	"client_key_rotated":     "Key rotated",
	"client_key_collected":   "Key collected",
	"client_key_revoked":     "Key revoked",
	"personal_token_created": "Personal token created",
	"personal_token_revoked": "Personal token revoked",

	"passkey_added":   "Passkey added",
	"passkey_removed": "Passkey removed",
	"passkeys_reset":  "Passkeys reset",

	"directory_user_created":     "Directory user created",
	"directory_user_changed":     "Directory user changed",
	"directory_user_deactivated": "Directory user deactivated",
	"directory_user_reactivated": "Directory user reactivated",
	"directory_user_deleted":     "Directory user deleted",
	"directory_user_matched":     "Directory user matched",
	"directory_group_created":    "Directory group created",
	"directory_group_changed":    "Directory group changed",
	"directory_group_deleted":    "Directory group deleted",
	"directory_members_added":    "Directory members added",
	"directory_members_removed":  "Directory members removed",

	"notification_choices_changed": "Notification choices changed",
	"notification_retried":         "Notification retried",
	"notification_tested":          "Notification tested",
	"slack_account_linked":         "Slack account linked",
	"slack_account_unlinked":       "Slack account unlinked",
	"slack_email_match_allowed":    "Slack match by email allowed",
	"webhook_set":                  "Webhook set",
	"webhook_removed":              "Webhook removed",
	"webhook_enabled":              "Webhook enabled",
	"webhook_disabled":             "Webhook disabled",

	"audit_key_changed": "Audit key changed",
	"records_erased":    "Records erased",
	"database_restored": "Database restored",
	"restore_dismissed": "Restore dismissed",
}

// Types lists every type of event, in the order of their labels.
func Types() []Type {
	return slices.SortedFunc(maps.Keys(labels), func(a, b Type) int { return cmp.Compare(a.Label(), b.Label()) })
}

// Label is the type in a reader's words, or its name if this version does not know it.
func (t Type) Label() string { return cmp.Or(labels[t], string(t)) }
