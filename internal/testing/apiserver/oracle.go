package apiserver

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

// oracle is a process of the program in internal/testing/upstream/oracle.
type oracle struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// oracleAt starts a program that tools/oracle has built, with these --feature-gates.
func oracleAt(program, gates string) (*Server, error) {
	process := exec.Command(program, gates)
	process.Env, process.Stderr = append(os.Environ(), "GOMAXPROCS=1", "GOGC=400"), os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &Server{backend: &oracle{process, in, bufio.NewReader(out)}}, process.Start()
}

func (o *oracle) plant(at address, obj []byte) (controlplane.Response, error) {
	return o.send("plant", at, obj)
}

func (o *oracle) send(op string, at address, obj []byte) (response controlplane.Response, err error) {
	if _, err := fmt.Fprintf(o.in, "%s %s %s %s %s\n", op, at.apiVersion, at.kind.Kind, at.kind.Resource, obj); err != nil {
		return response, err
	}
	var lines [3][]byte
	for i := range lines {
		if lines[i], err = o.out.ReadBytes('\n'); err != nil {
			return response, fmt.Errorf("the oracle has ended: %w", err)
		}
	}
	response.Body = lines[2]
	err = errors.Join(json.Unmarshal(lines[0], &response.Code), json.Unmarshal(lines[1], &response.Warnings))
	return response, err
}

func (o *oracle) Close() error { return errors.Join(o.in.Close(), o.process.Wait()) }
