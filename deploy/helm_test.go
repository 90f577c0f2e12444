package deploy_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/countersign-portal/countersign/internal/app"
	"github.com/countersign-portal/countersign/internal/lifecycle"
	"github.com/countersign-portal/countersign/internal/testkit/portaltest"
	"github.com/countersign-portal/countersign/internal/testkit/tools"
)

const chart = "helm/countersign"

func helm(t *testing.T, command string, flags ...string) portaltest.Result {
	t.Helper()
	args := append([]string{command, chart, "--values", "testdata/values.yaml"}, flags...)
	return portaltest.Run(t, exec.Command(tools.Path(t, "helm"), args...))
}

type labels map[string]string

// manifest is one rendered object.
type manifest struct {
	Kind     string
	Metadata struct {
		Name   string
		Labels labels
	}
	Spec yaml.Node
}

// manifests are keyed by KIND/NAME.
type manifests map[string]manifest

func render(t *testing.T, flags ...string) manifests {
	t.Helper()
	rendered := helm(t, "template", append(flags, "--name-template", "countersign")...)
	require.Zero(t, rendered.Code, rendered.Stderr)
	all := manifests{}
	for documents := yaml.NewDecoder(strings.NewReader(rendered.Stdout)); ; {
		var next manifest
		err := documents.Decode(&next)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		all[next.Kind+"/"+next.Metadata.Name] = next
	}
}

func specOf[Spec any](t *testing.T, all manifests, key string) (spec Spec) {
	t.Helper()
	require.Contains(t, all, key)
	node := all[key].Spec
	require.NoError(t, node.Decode(&spec))
	return spec
}

type probe struct {
	HTTPGet struct{ Path, Port string } `yaml:"httpGet"`
}

type container struct {
	Args []string
	Env  []struct {
		Name, Value string
		From        struct {
			Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	EnvFrom []struct {
		Secret struct{ Name string } `yaml:"secretRef"`
	} `yaml:"envFrom"`
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Startup   probe `yaml:"startupProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type deployment struct {
	Replicas int
	Template struct {
		Metadata struct{ Labels labels }
		Spec     struct {
			Containers   []container
			GraceSeconds float64 `yaml:"terminationGracePeriodSeconds"`
		}
	}
}

type clusterService struct {
	Selector labels
	Ports    []struct {
		Name   string
		Target string `yaml:"targetPort"`
	}
}

type selecting struct {
	Selector struct {
		Labels labels `yaml:"matchLabels"`
	}
}

// environment is what a kubelet would give the container.
func (c container) environment(t *testing.T, secrets map[string]map[string]string) map[string]string {
	env := map[string]string{}
	for _, source := range c.EnvFrom {
		for name, value := range secrets[source.Secret.Name] {
			env[name] = value
		}
	}
	for _, variable := range c.Env {
		env[variable.Name] = variable.Value
		if from := variable.From.Secret; from.Name != "" {
			require.Contains(t, secrets[from.Name], from.Key)
			env[variable.Name] = secrets[from.Name][from.Key]
		}
	}
	return env
}

// start runs the container's command, with each listener moved to a free port of loopback. It returns the address of
// each of the container's ports, by name.
func (c container) start(t *testing.T, env map[string]string) (*portaltest.Process, map[string]string) {
	var variables []string
	for name, value := range env {
		if strings.HasSuffix(name, "_LISTEN") {
			value = "127.0.0.1:0"
		}
		variables = append(variables, name+"="+value)
	}
	process := portaltest.Launch(t, portaltest.Command(t, variables, c.Args...))
	serving := process.Await(`"listen":"(\S+?)","keys_and_metrics":"(\S+?)"`)
	moved := map[string]string{env["PORTAL_LISTEN"]: serving[1], env["PORTAL_INTERNAL_LISTEN"]: serving[2]}
	addresses := map[string]string{}
	for _, port := range c.Ports {
		everyInterface := fmt.Sprintf(":%d", port.Number)
		require.Contains(t, moved, everyInterface)
		addresses[port.Name] = moved[everyInterface]
	}
	return process, addresses
}

func TestTheChartPassesLint(t *testing.T) {
	t.Parallel()
	asShipped := portaltest.Run(t, exec.Command(tools.Path(t, "helm"), "lint", "--strict", chart))
	for _, linted := range []portaltest.Result{asShipped, helm(t, "lint", "--strict")} {
		require.Zero(t, linted.Code, linted.Stdout+linted.Stderr)
	}
}

func TestThePortalRunsAsTheChartDescribesIt(t *testing.T) {
	t.Parallel()
	other := portaltest.Start(t)
	all := render(t, "--set", "oidc.issuer="+other.Settings.OIDC.Issuer, "--set", "oidc.clientID="+other.Settings.OIDC.ClientID)
	deployed := specOf[deployment](t, all, "Deployment/countersign")
	pod := deployed.Template.Spec.Containers[0]
	require.Equal(t, 2, deployed.Replicas)
	require.Greater(t, deployed.Template.Spec.GraceSeconds, lifecycle.MaxWait.Seconds())

	env := pod.environment(t, map[string]map[string]string{"portal-secrets": {
		"PORTAL_DATABASE_URL": other.Settings.DatabaseURL, "PORTAL_SECRET_KEY": other.Settings.SecretKey,
		"PORTAL_OIDC_CLIENT_SECRET": other.Settings.OIDC.ClientSecret,
	}})
	help := portaltest.Run(t, portaltest.Command(t, nil, append(pod.Args, "--help")...)).Stdout
	for name := range env {
		require.Contains(t, help, "($"+name+")", "the portal has no such setting")
	}
	process, addresses := pod.start(t, env)
	for _, p := range []probe{pod.Startup, pod.Liveness, pod.Readiness} {
		require.Contains(t, addresses, p.HTTPGet.Port)
		other.Nobody().At(addresses[p.HTTPGet.Port]).Get(p.HTTPGet.Path).Want(http.StatusOK)
	}

	behind := func(name string) string {
		service := specOf[clusterService](t, all, "Service/"+name)
		require.NotEmpty(t, service.Selector)
		require.Subset(t, deployed.Template.Metadata.Labels, service.Selector)
		return addresses[service.Ports[0].Target]
	}
	public, internal := behind("countersign"), behind("countersign-internal")
	other.Admin.At(internal).Get("/api/v1/approvals").Want(http.StatusOK)
	other.Admin.At(public).Get("/api/v1/approvals").Want(http.StatusForbidden)
	other.Nobody().At(public).Get("/metrics").Want(http.StatusNotFound)

	scraped := specOf[struct{ Endpoints []struct{ Path string } }](t, all, "ServiceMonitor/countersign")
	other.Nobody().At(internal).Get(scraped.Endpoints[0].Path).Want(http.StatusOK)
	require.NoError(t, process.Stop(syscall.SIGTERM))
}

func TestTheChartsObjectsFindEachOther(t *testing.T) {
	t.Parallel()
	all := render(t)
	pods := specOf[deployment](t, all, "Deployment/countersign").Template.Metadata.Labels
	for key, selected := range map[string]labels{
		"Deployment/countersign": pods, "PodDisruptionBudget/countersign": pods,
		"ServiceMonitor/countersign": all["Service/countersign-internal"].Metadata.Labels,
	} {
		selector := specOf[selecting](t, all, key).Selector.Labels
		require.NotEmpty(t, selector, key)
		require.Subset(t, selected, selector, key)
	}

	type path struct {
		Backend struct{ Service struct{ Name string } }
	}
	rules := specOf[struct {
		Rules []struct {
			Host string
			HTTP struct{ Paths []path }
		}
	}](t, all, "Ingress/countersign").Rules
	require.Equal(t, "approvals.example.com", rules[0].Host)
	require.Equal(t, "countersign", rules[0].HTTP.Paths[0].Backend.Service.Name, "the Ingress must not lead to the internal address")
	require.Equal(t, readAlerts(t), specOf[alertFile](t, all, "PrometheusRule/countersign"))

	plain := render(t, "--set", "ingress.enabled=false,monitoring.alerts=false,monitoring.serviceMonitor=false")
	require.Len(t, plain, len(all)-3)
}

func TestTheChartRefusesSecretsAndMistakes(t *testing.T) {
	t.Parallel()
	refusals := map[string]string{
		"url=https://example.com/approvals": "url", "replicaCount=3": "replicaCount",
		"terminationGracePeriodSeconds=10": "terminationGracePeriodSeconds", "settings.PORTAL_INTERNAL_LISTEN=": "is set by the chart",
	}
	for _, required := range []string{"image.repository", "image.tag", "url", "oidc.issuer", "oidc.clientID", "existingSecret"} {
		refusals[required+"="] = "): " + required + ": "
	}
	flags := kong.Must(&app.Settings{}).Model.Flags
	for _, flag := range slices.DeleteFunc(flags, func(flag *kong.Flag) bool { return !flag.Tag.Has("secret") }) {
		refusals["settings."+flag.Envs[0]+"=hunter2"] = flag.Envs[0] + " is a secret"
	}
	for value, complaint := range refusals {
		refused := helm(t, "template", "--set", value)
		require.NotZero(t, refused.Code, value)
		require.Contains(t, refused.Stderr, complaint)
		require.NotContains(t, refused.Stderr, "hunter2")
	}
}
