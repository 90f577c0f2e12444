package deploy_test

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/identity/signin"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

type port struct {
	HostIP    string      `json:"host_ip"`
	Target    json.Number `json:"target"`
	Published string      `json:"published"`
}

type service struct {
	Environment map[string]string `json:"environment"`
	NetworkMode string            `json:"network_mode"`
	Ports       []port            `json:"ports"`
}

func TestComposeGivesThePortalSettingsThatAgreeWithDex(t *testing.T) {
	config := portaltest.Run(t, exec.Command(tools.Path(t, "docker-compose"), "--file", "../docker-compose.yml", "config", "--format", "json"))
	require.Zero(t, config.Code, config.Stderr)
	var compose struct{ Services map[string]service }
	require.NoError(t, json.Unmarshal([]byte(config.Stdout), &compose))

	for name, value := range compose.Services["portal"].Environment {
		t.Setenv(name, value)
	}
	var settings app.Settings
	_, err := kong.Must(&settings).Parse(nil)
	require.NoError(t, err)
	require.NoError(t, settings.Check())

	var dex struct {
		Issuer  string
		Clients []struct {
			ID, Secret string
			Redirects  []string `yaml:"redirectURIs"`
		} `yaml:"staticClients"`
		People []struct{ Email string } `yaml:"staticPasswords"`
	}
	source, err := os.ReadFile("dex.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(source, &dex))
	require.Equal(t, dex.Issuer, settings.OIDC.Issuer)
	require.Equal(t, dex.Clients[0].ID, settings.OIDC.ClientID)
	require.Equal(t, dex.Clients[0].Secret, settings.OIDC.ClientSecret)
	require.Contains(t, dex.Clients[0].Redirects, settings.URL+signin.CallbackPath)
	require.Contains(t, settings.Admins, dex.People[0].Email)

	// Both addresses must mean the same inside the container as in the browser.
	require.Equal(t, "service:dex", compose.Services["portal"].NetworkMode)
	for _, address := range []string{settings.URL, settings.OIDC.Issuer} {
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		require.Equal(t, "localhost", parsed.Hostname())
		require.Contains(t, compose.Services["dex"].Ports, port{"127.0.0.1", json.Number(parsed.Port()), parsed.Port()})
	}
}
