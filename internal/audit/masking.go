package audit

// Quoted lists the texts of an event that may quote a value of the call.
func (p *Payload) Quoted() []*string {
	quoted := []*string{&p.Reason, &p.Reference}
	for i := range p.Changed {
		quoted = append(quoted, &p.Changed[i])
	}
	return quoted
}

// MaskQuoted is for showing an event, which may be older than the rule that masks what it quotes.
func (p *Payload) MaskQuoted(maskText func(string) string) (changed bool) {
	for _, text := range p.Quoted() {
		if masked := maskText(*text); masked != *text {
			*text, changed = masked, true
		}
	}
	return changed
}

// WithholdCallHashes also drops a passkey's signature, which is over those hashes.
func (p *Payload) WithholdCallHashes() { p.OperationHash, p.Assertion = "", p.Assertion.Withheld() }
