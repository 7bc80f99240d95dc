package recorder

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: None, resources: [{resources: [events]}, {group: events.k8s.io}]}
- {level: Metadata, users: [admin], verbs: [create, update, patch, delete]}
`

// startAudited is start with a log of writes.
func (p *plane) startAudited(flags ...string) error {
	policy, log := p.file("audit.yaml"), p.file("audit.log")
	for name, content := range map[string]string{policy: auditPolicy, log: ""} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return p.start(append(flags, "--audit-policy-file="+policy, "--audit-log-path="+log)...)
}

// write is a request of a controller, from the audit log.
type write struct {
	Verb, UserAgent string
	ObjectRef       struct{ Namespace, Resource, Subresource, Name string }
	ResponseStatus  struct {
		Code    int
		Details metav1.StatusDetails
	}
}

func (w write) succeeded() bool { return w.ResponseStatus.Code < http.StatusMultipleChoices }

// writes returns what controllers have sent so far, in order, by namespace.
func (p *plane) writes() (map[string][]write, error) {
	log, err := os.ReadFile(p.file("audit.log"))
	if err != nil {
		return nil, err
	}
	writes := map[string][]write{}
	for line := range bytes.Lines(log) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // still being written
		}
		var w write
		if err := json.Unmarshal(line, &w); err != nil {
			return nil, err
		}
		if strings.HasPrefix(w.UserAgent, "kube-controller-manager") {
			writes[w.ObjectRef.Namespace] = append(writes[w.ObjectRef.Namespace], w)
		}
	}
	return writes, nil
}

// awaitQuiet returns once the controllers have changed nothing for some
// seconds. Refused requests do not count: they are retried for ever.
func (p *plane) awaitQuiet() error {
	last := -1
	return await("the controllers to fall quiet", func() (bool, error) {
		if last >= 0 {
			time.Sleep(3 * time.Second)
		}
		writes, err := p.writes()
		changes := 0
		for _, inNamespace := range writes {
			for _, w := range inNamespace {
				if w.succeeded() {
					changes++
				}
			}
		}
		quiet := changes == last
		last = changes
		return quiet, err
	})
}

// refusal is an objection of the API server to what a controller sent.
type refusal struct {
	Name    string `json:"pod"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

// refusals returns the objections to writes, sorted, each once.
func refusals(writes []write) []refusal {
	var all []refusal
	for _, w := range writes {
		if details := w.ResponseStatus.Details; w.ResponseStatus.Code == http.StatusUnprocessableEntity {
			for _, cause := range details.Causes {
				all = append(all, refusal{details.Name, cause.Field, cause.Message})
			}
		}
	}
	slices.SortFunc(all, func(a, b refusal) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(all)
}
