package ui

// The fields that passkey.js adds to a form whose button has the attribute data-passkey.
const (
	// PasskeyOptionsField asks what the device must sign. Such a form changes nothing.
	PasskeyOptionsField = "passkey_options"
	// PasskeySignedField and PasskeyCreatedField hold the device's answers.
	PasskeySignedField  = "passkey_signed"
	PasskeyCreatedField = "passkey_created"
)
