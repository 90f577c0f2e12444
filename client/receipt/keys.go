package receipt

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// KeysPath is where a portal publishes its [KeySet].
const KeysPath = "/.well-known/jwks.json"

// Keys is a source of a portal's public keys. [KeySet] and [PortalKeys] are two.
type Keys interface {
	// Find returns the key that has this ID, or ErrInvalid if there is none.
	Find(ctx context.Context, id string) (ed25519.PublicKey, error)
}

// Key is an Ed25519 public key as a JWK.
type Key struct {
	Type      string `json:"kty"`
	Curve     string `json:"crv"`
	X         string `json:"x"`
	ID        string `json:"kid"`
	Use       string `json:"use"`
	Algorithm string `json:"alg"`
}

// NewKey gives a key its RFC 7638 thumbprint as an ID.
func NewKey(public ed25519.PublicKey) Key {
	x := encode(public)
	thumbprint := sha256.Sum256([]byte(`{"crv":"Ed25519","kty":"OKP","x":"` + x + `"}`))
	return Key{Type: "OKP", Curve: "Ed25519", X: x, ID: encode(thumbprint[:]), Use: "sig", Algorithm: algorithm}
}

// KeySet is a JWK set.
type KeySet struct {
	Keys []Key `json:"keys"`
}

// Find implements [Keys].
func (s KeySet) Find(_ context.Context, id string) (ed25519.PublicKey, error) {
	for _, key := range s.Keys {
		if key.ID == id {
			return base64.RawURLEncoding.DecodeString(key.X)
		}
	}
	return nil, ErrInvalid
}

const (
	// keysMaxAge is how long a key that the portal has dropped can still be accepted.
	keysMaxAge = 5 * time.Minute
	// fetchInterval keeps receipts with made-up key IDs from flooding the portal.
	fetchInterval  = 5 * time.Second
	fetchTimeout   = 10 * time.Second
	maxKeySetBytes = 1 << 20
)

// PortalKeys fetches a portal's keys when they are first needed, and again when they are five minutes old or a
// receipt names an unknown one. It is safe for concurrent use.
type PortalKeys struct {
	// URL is the portal's address.
	URL string
	// HTTP defaults to [http.DefaultClient]. No redirect is followed.
	HTTP *http.Client

	mu             sync.Mutex
	set            KeySet
	fetched, tried time.Time
	failure        error
}

// Find implements [Keys].
func (p *PortalKeys) Find(ctx context.Context, id string) (ed25519.PublicKey, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if key, err := p.set.Find(ctx, id); err == nil && time.Since(p.fetched) < keysMaxAge {
		return key, nil
	}
	if time.Since(p.tried) >= fetchInterval {
		p.failure = p.fetch(ctx)
		p.tried = time.Now()
	}
	if p.failure != nil {
		return nil, fmt.Errorf("fetch the portal's keys: %w", p.failure)
	}
	return p.set.Find(ctx, id)
}

func (p *PortalKeys) fetch(ctx context.Context) error {
	// Other callers share the result, so this one's leaving must not fail it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(p.URL, "/")+KeysPath, nil)
	if err != nil {
		return err
	}
	// Whatever a redirect leads to is not the portal, so its keys must not be trusted.
	client := *cmp.Or(p.HTTP, http.DefaultClient)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the portal answered with status %d", response.StatusCode)
	}
	var set KeySet
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeySetBytes)).Decode(&set); err != nil {
		return err
	}
	p.set, p.fetched = set, time.Now()
	return nil
}
