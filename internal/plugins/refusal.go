package plugins

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// A Fault is one reason for a refusal or a warning.
type Fault struct {
	// Field is the path of what to change. It is empty if no one field is at fault.
	Field   string
	Message string
}

func faultf(field, format string, args ...any) Fault {
	return Fault{Field: field, Message: fmt.Sprintf(format, args...)}
}

func (f Fault) String() string { return strings.TrimPrefix(f.Field+": "+f.Message, ": ") }

// refuse returns the server's answer, which names no fields, and keeps the faults for a verdict.
func (p *Pass) refuse(answer *apierrors.StatusError, faults ...Fault) error {
	if p.verdict == nil {
		return answer
	}
	return &refusal{answer, faults}
}

type refusal struct {
	*apierrors.StatusError
	faults []Fault
}

// forbid refuses the request as Forbidden. It returns nil if there is no fault.
func (p *Pass) forbid(faults ...Fault) error {
	if len(faults) == 0 {
		return nil
	}
	return p.refuse(p.forbidden(strings.Join(lists.Map(faults, Fault.String), "; ")), faults...)
}

// failInternally is [Pass.forbid] where the server answers with 500 and no reason.
func (p *Pass) failInternally(faults []Fault) error {
	if len(faults) == 0 {
		return nil
	}
	status := metav1.Status{Status: metav1.StatusFailure, Code: http.StatusInternalServerError, Message: faults[0].String()}
	return p.refuse(&apierrors.StatusError{ErrStatus: status}, faults...)
}

func (p *Pass) forbidden(message string) *apierrors.StatusError {
	obj := p.subject()
	return apierrors.NewForbidden(obj.Kind.GroupResource(), cmp.Or(obj.Typed.GetName(), obj.Typed.GetGenerateName()), errors.New(message))
}

// forbidAbsent refuses a request that names an object which does not exist. That an
// install lacks one is no fault: the cluster may have it.
func (p *Pass) forbidAbsent(field, kind, name string) error {
	if p.verdict != nil {
		return nil
	}
	return p.forbid(faultf(field, "there is no %s %q: create it first", kind, name))
}
