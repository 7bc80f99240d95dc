package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/fakecluster"
)

// serveSettings is what the arguments of serve ask for.
type serveSettings struct {
	fakecluster.Options
	clusterFlags
	kubeconfig string
	command    []string
}

func (s *serveSettings) flags() *flag.FlagSet {
	flags := s.newFlagSet("kuberules serve")
	flags.Func("controllers", "the `controllers` to run, separated by commas: all, a name, or -name", appendEach(&s.Controllers))
	flags.Func("plugins", "admission `plugins` to add (Name) or take away (-Name), separated by commas", appendEach(&s.Plugins))
	flags.Func("load", "a `file` or directory of objects to create first; may be repeated", appendTo(&s.Load))
	flags.StringVar(&s.kubeconfig, "kubeconfig", "", "the new `file` to write the kubeconfig to, in place of a temporary one")
	return flags
}

func serveUsage() string {
	return `Kuberules serve runs a Kubernetes API server in memory, on loopback.

usage: kuberules serve [flags] [-- COMMAND...]
       go test -exec 'kuberules serve --' ./...

It runs COMMAND with KUBECONFIG and USE_EXISTING_CLUSTER=true set, and exits with its
status. Without one it prints how to reach the cluster, and runs until it is interrupted.

` + describe(new(serveSettings).flags())
}

func parseServeFlags(args []string) (s *serveSettings, err error) {
	s = new(serveSettings)
	flags := s.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	s.command = flags.Args()
	if before := len(args) - len(s.command); len(s.command) > 0 && (before == 0 || args[before-1] != "--") {
		return nil, fmt.Errorf("put -- before the command %q, or -load before a file", s.command[0])
	}
	if s.Cluster, err = cluster.Parse(s.release); err != nil {
		return nil, fmt.Errorf("-release: %w", err)
	}
	if s.Cluster, err = s.Cluster.WithGates(strings.Join(s.gates, ",")); err != nil {
		return nil, fmt.Errorf("-gates: %w", err)
	}
	return s, nil
}

// serve runs a cluster until its command has ended, or else until a signal comes.
func serve(args []string, stdin io.Reader, stdout, stderr io.Writer) (code int, err error) {
	s, err := parseServeFlags(args)
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stdout, serveUsage())
		return passed, err
	} else if err != nil {
		return unreadable, fmt.Errorf("%w (kuberules serve -h lists the flags)", err)
	}
	// From here on a signal does not end the process, so the kubeconfig is always removed.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)

	c, err := fakecluster.New(s.Options)
	if err != nil {
		return unreadable, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	kubeconfig, err := c.Listen()
	if err != nil {
		return unreadable, err
	}
	path, err := writeKubeconfig(s.kubeconfig, kubeconfig)
	if err != nil {
		return unreadable, err
	}
	if s.kubeconfig == "" {
		defer os.Remove(path) //nolint:errcheck // the command may have removed it
	}

	if len(s.command) > 0 {
		command := exec.Command(s.command[0], s.command[1:]...)
		command.Env = append(os.Environ(), "KUBECONFIG="+path, "USE_EXISTING_CLUSTER=true")
		command.Stdin, command.Stdout, command.Stderr = stdin, stdout, stderr
		return runCommand(command, signals)
	}
	const howToReach = "# Kubernetes %v is running in memory, until this is interrupted. To reach it:\nexport KUBECONFIG='%s' USE_EXISTING_CLUSTER=true\n"
	if _, err = fmt.Fprintf(stdout, howToReach, s.Cluster, strings.ReplaceAll(path, "'", `'\''`)); err == nil {
		<-signals
	}
	return passed, err
}

// runCommand passes signals on, and returns the status that a shell would report.
func runCommand(command *exec.Cmd, signals <-chan os.Signal) (code int, err error) {
	if err := command.Start(); err != nil {
		return unreadable, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = command.Process.Signal(received) // it may just have ended
		case err := <-ended:
			var exit *exec.ExitError
			if !errors.As(err, &exit) {
				return passed, err
			}
			if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return exit.ExitCode(), nil
		}
	}
}
