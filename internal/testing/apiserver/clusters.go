package apiserver

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// ServersVariable names the environment variable that offers servers which are running
// already. It holds a command that takes a release and its gates, and prints a URL.
const ServersVariable = "KUBERULES_SERVERS"

// Host finds or starts the server of a cluster, which is a release and, after a space,
// its --feature-gates.
type Host struct {
	Root string // the checkout
	Port int    // the first of three, for a server of its own
}

// Start returns a kube-apiserver without admission plugins.
func (h Host) Start(cluster string) (*Server, error) {
	release, gates, _ := strings.Cut(cluster, " ")
	if command := os.Getenv(ServersVariable); command != "" {
		url, err := output(exec.Command(command, release, gates))
		if err != nil {
			return nil, err
		}
		return connect(url)
	}

	dir, err := os.MkdirTemp("", "control-plane")
	if err != nil {
		return nil, err
	}
	up := h.tool("control-plane", "up", dir, strconv.Itoa(h.Port), release)
	up.Env = append(os.Environ(), "PLUGINS=none", "CONTROLLERS=", "GATES="+gates)
	url, err := output(up)
	if err != nil {
		return nil, err
	}
	own := &started{down: h.tool("control-plane", "down", dir), dir: dir}
	server, err := connect(url)
	if err != nil {
		return nil, errors.Join(err, own.Close())
	}
	own.backend, server.backend = server.backend, own
	return server, nil
}

// StartOracle returns the oracle of a cluster, which it builds if need be.
func (h Host) StartOracle(cluster string) (*Server, error) {
	release, gates, _ := strings.Cut(cluster, " ")
	program, err := output(h.tool("oracle", release))
	if err != nil {
		return nil, err
	}
	return oracleAt(program, gates)
}

func (h Host) tool(name string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(h.Root, "tools", name), args...)
}

func connect(url string) (*Server, error) {
	client, err := controlplane.New(url)
	if err != nil {
		return nil, err
	}
	return Live(client), nil
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return string(bytes.TrimSpace(out)), nil
}

// started is a backend whose control plane ends with it.
type started struct {
	backend
	down *exec.Cmd
	dir  string
}

func (s *started) Close() error {
	_, err := output(s.down)
	return errors.Join(err, os.RemoveAll(s.dir))
}
