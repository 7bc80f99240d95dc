package plugins

import (
	"errors"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

// Install runs the plugins of a real cluster on objects of which only some of the
// neighbours are known. What depends on an absent object or on the user refuses nothing,
// and no webhook is called.
type Install struct{ chain *chain }

// NewInstall returns the plugins for one install.
func NewInstall() Install {
	config := Config{MutatingWebhooks: noteMutatingWebhooks}
	return Install{&chain{plugins: config.table()}}
}

// Verdict is what the plugins say of one object of an install.
type Verdict struct {
	// Errors are those of the object as the mutating plugins have left it.
	Errors             field.ErrorList
	Refusals, Warnings []Fault
	// MayChange names a webhook or a policy that may change the object in a way that cannot
	// be told here, and so avert the errors and the refusals.
	MayChange string
	// Undecided are the policies that could not be evaluated in full.
	Undecided []Undecided
	// Usage is what the object uses of each quota of its namespace, by the quota's name. It
	// is left to the caller to add that up, and to compare the sum with the quotas.
	Usage map[string]corev1.ResourceList
}

// Undecided is a policy, and the thing that it needs and the install does not give.
type Undecided struct{ Kind, Name, Needs string }

// Admit takes a create, whose Env.Objects must be set, through all stages, whatever errors
// it has. If old is set, the validating plugins see an update of that object instead.
func (i Install) Admit(r *request.Request, old kinds.Object) Verdict {
	var v Verdict
	pass := &Pass{Request: r, chain: i.chain, verdict: &v}
	r.Default()
	if pass.mutate() != nil {
		return v
	}
	r.Prepare()
	v.Errors = r.Validate()
	r.Finish()
	if old.Typed != nil {
		r.Op, r.Old = request.Update, old
	}
	_ = pass.validate() // the verdict has the refusals
	return v
}

// BeforeRules returns the one step that an object of an install needs before its kind's rules:
// without an account, they would refuse a pod that asks for a token.
func BeforeRules() []request.Plugin {
	return []request.Plugin{{Mutate: func(r *request.Request) error {
		if pod, ok := r.Object.Typed.(*corev1.Pod); ok && !podstate.IsMirror(pod) && slices.ContainsFunc(pod.Spec.Volumes, hasToken) {
			defaultAccount(&pod.Spec)
		}
		return nil
	}}}
}

func noteMutatingWebhooks(p *Pass) error {
	for _, configuration := range List[*admissionregistrationv1.MutatingWebhookConfiguration](p, "") {
		for _, hook := range configuration.Webhooks {
			// The error is for a namespace that may be selected.
			if call, err := p.Match(Criteria{hook.Rules, hook.MatchPolicy, hook.NamespaceSelector, hook.ObjectSelector}); call != nil || err != nil {
				p.verdict.MayChange = fmt.Sprintf("the webhook %q", hook.Name)
			}
		}
	}
	return nil
}

// addRefusal does nothing if v or err is nil.
func (v *Verdict) addRefusal(err error) {
	if v == nil || err == nil {
		return
	}
	if refused := new(refusal); errors.As(err, &refused) && len(refused.faults) > 0 {
		v.Refusals = append(v.Refusals, refused.faults...)
	} else {
		v.Refusals = append(v.Refusals, Fault{Message: err.Error()})
	}
}

// warn sends text to the client, and gives a verdict the faults.
func (p *Pass) warn(text string, faults ...Fault) {
	p.Warn(text)
	if p.verdict != nil {
		p.verdict.Warnings = append(p.verdict.Warnings, faults...)
	}
}
