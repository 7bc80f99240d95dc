package recorder

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/internal/testing/apiserver"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

func recordAdmissions(p *plane, cases []recorded.Admission) (err error) {
	// Its controller would write to the status of the old FlowSchemas.
	if err := p.start("--enable-priority-and-fairness=false"); err != nil {
		return err
	}
	version, err := p.Version()
	if err != nil {
		return err
	}
	server := apiserver.Live(p.Client)
	var errs []error
	for i := range cases {
		c := &cases[i]
		c.Server = version
		if c.Old, c.Want, err = server.Replay(c.Op, c.Object, c.Old, c.Planted); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.ID, err))
		}
	}
	return errors.Join(append(errs, server.Close())...)
}

// portable returns a copy of o without what only the server can know. The
// time of deletion becomes that of input, if it has one.
func portable(o, input object) object {
	o = runtime.DeepCopyJSON(o)
	metadata := lookup[object](o, "metadata")
	for _, key := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		delete(metadata, key)
	}
	if deleted := deletionOf(input); deleted != "" {
		metadata["deletionTimestamp"] = deleted
	}
	return o
}

func deletionOf(o object) string { return lookup[string](o, "metadata", "deletionTimestamp") }
