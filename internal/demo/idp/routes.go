package idp

import (
	"encoding/json"
	"net/http"

	"github.com/go-jose/go-jose/v4"
)

const (
	authorizePath = "/authorize"
	tokenPath     = "/token"
	userInfoPath  = "/userinfo"
	keysPath      = "/keys"
	maxFormBytes  = 64 << 10
)

var supportedScopes = []string{"openid", "profile", "email", "groups", "offline_access"}

func (p *Provider) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/openid-configuration", p.discovery)
	mux.HandleFunc("GET "+keysPath, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{p.key.Public()}})
	})
	mux.HandleFunc("POST "+tokenPath, p.maybeLate(p.token))
	for _, method := range []string{"GET ", "POST "} {
		mux.HandleFunc(method+authorizePath, p.authorize)
		mux.HandleFunc(method+userInfoPath, p.userInfo)
	}
	return http.MaxBytesHandler(p.whenAvailable(mux), maxFormBytes)
}

func (p *Provider) whenAvailable(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		// net/http notices that a stalled caller has left only once the body has been read.
		if err := r.ParseForm(); err != nil {
			refusal{"invalid_request", err.Error()}.write(w, http.StatusBadRequest)
			return
		}
		behaviour, changed := p.currentBehaviour()
		for behaviour.Stalled {
			select {
			case <-changed:
				behaviour, changed = p.currentBehaviour()
			case <-r.Context().Done():
				return
			}
		}
		if behaviour.Down {
			refusal{"temporarily_unavailable", "the provider is down"}.write(w, http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func (p *Provider) maybeLate(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		behaviour, changed := p.currentBehaviour()
		// net/http keeps a short answer in its buffer until the handler returns.
		next(w, r)
		if behaviour.LateAnswers {
			select {
			case <-changed:
			case <-r.Context().Done():
			}
		}
	}
}

func (p *Provider) currentBehaviour() (Behaviour, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.behaviour, p.behaviourChanged
}

func (p *Provider) discovery(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, claims{
		"issuer":                                text(p.issuer),
		"authorization_endpoint":                text(p.issuer + authorizePath),
		"token_endpoint":                        text(p.issuer + tokenPath),
		"userinfo_endpoint":                     text(p.issuer + userInfoPath),
		"jwks_uri":                              text(p.issuer + keysPath),
		"scopes_supported":                      list(supportedScopes...),
		"response_types_supported":              list("code"),
		"response_modes_supported":              list("query"),
		"grant_types_supported":                 list("authorization_code", "refresh_token"),
		"subject_types_supported":               list("public"),
		"id_token_signing_alg_values_supported": list(string(jose.RS256)),
		"token_endpoint_auth_methods_supported": list("client_secret_basic", "client_secret_post"),
		"code_challenge_methods_supported":      list("S256"),
	})
}

// refusal is an OAuth error response.
type refusal struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (r refusal) write(w http.ResponseWriter, status int) { writeJSON(w, status, r) }

func writeJSON[Body claims | refusal | tokens | jose.JSONWebKeySet](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // Fails only when the caller has left.
}
