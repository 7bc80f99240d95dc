package recorder

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// Host says how to run a control plane.
type Host struct {
	Script string // the path of tools/control-plane
	Dir    string // for its state and logs
	Port   int    // the first of three
	// Clusters chooses among those of a file that is recorded on several; nil chooses all.
	Clusters *regexp.Regexp
}

// plane is a control plane of the recorder's own.
type plane struct {
	Host
	*controlplane.Client // set by start
	version, gates       string
}

func (p *plane) script(flags []string, verb string, args ...string) (string, error) {
	command := exec.Command(p.Script, append([]string{verb, p.Dir}, args...)...)
	command.Env = append(os.Environ(), "CONTROLLERS=", "GATES="+p.gates, "APISERVER_FLAGS="+strings.Join(flags, " "))
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("control-plane %s: %w", verb, err)
	}
	return string(bytes.TrimSpace(out)), nil
}

// start runs etcd, empty, and an API server with these further flags.
func (p *plane) start(flags ...string) error {
	url, err := p.script(flags, "up", strconv.Itoa(p.Port), p.version)
	if err != nil {
		return err
	}
	p.Client, err = controlplane.New(url)
	return err
}

func (p *plane) stop() error {
	_, err := p.script(nil, "down")
	return err
}

// runControllers stops the running controllers, and starts the named ones afresh.
func (p *plane) runControllers(names ...string) error {
	_, err := p.script(nil, "controllers", strings.Join(names, ","))
	return err
}

func (p *plane) file(name string) string { return filepath.Join(p.Dir, name) }

// create posts o into a namespace of its own, whichever o names. It returns the
// stored object as a case holds it: portable, and in the namespace "default".
func (p *plane) create(collection, namespace string, o object) (object, error) {
	if nameOf(o) == "" {
		return nil, fmt.Errorf("the object for %s has no name", collection)
	}
	if err := p.EnsureNamespace(namespace); err != nil {
		return nil, err
	}
	o = runtime.DeepCopyJSON(o)
	lookup[object](o, "metadata")["namespace"] = namespace
	var stored object
	if err := p.Call(http.MethodPost, collection, o, &stored); err != nil {
		return nil, err
	}
	return asCase(stored, nil), nil
}

func asCase(stored, input object) object {
	o := portable(stored, input)
	metadata := lookup[object](o, "metadata")
	metadata["namespace"] = metav1.NamespaceDefault
	delete(metadata, "generation")
	return o
}

// core returns the path of a collection of the core group.
func core(namespace, resource string) string {
	return "/api/v1/namespaces/" + namespace + "/" + resource
}

// list returns the items of a collection, which the server sorts by name.
func list[Item any](p *plane, collection string) ([]Item, error) {
	var list struct{ Items []Item }
	err := p.Get(collection, &list)
	return list.Items, err
}
