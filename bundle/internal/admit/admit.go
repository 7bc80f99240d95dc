// Package admit runs the admission plugins on the objects of an install, and on the pods
// and claims that its workloads will make.
package admit

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/request"
)

// The rules. Their names are promised to users, and listed in docs/rules.md.
const (
	// Refused is the one error, and NotChecked the one note.
	Refused       = "admission-refused"
	Warning       = "admission-warning"
	QuotaExceeded = "quota-exceeded"
	NotChecked    = "admission-not-checked"
)

// Rules returns the names of the rules that can be silenced.
func Rules() []string { return []string{Warning, QuotaExceeded, NotChecked} }

// Object is one that has no error of its own. It is decoded only if a plugin needs it.
type Object struct {
	install.ID
	Kind  *kinds.Kind
	Reach plugins.Reach
	// Read returns a new copy of the object as it is sent, or the zero value.
	Read func() kinds.Object
	// ReadOld does that for the object that it replaces. It is nil if there is none.
	ReadOld func() kinds.Object
	// Existing is set for an object beside the install, which gets no verdict.
	Existing bool
	// Unsure reports whether a value is not given, such as a variable. The plugins do not read such an object for others.
	Unsure func() bool
	// Transient is set for one that need not be there at the same time as the others.
	Transient bool
}

// checker is the state of one check.
type checker struct {
	opts     options.Set
	plugins  plugins.Install
	objects  *reader
	charges  []charge
	findings []install.Finding
	// noted has the notes among them, so that none is repeated.
	noted map[install.Finding]bool
}

// Check returns its findings in the order of the objects. Of two with one ID, the plugins read the later.
func Check(objects []Object, opts options.Set) []install.Finding {
	opts.Strict = false
	reach := plugins.Nothing
	for _, o := range objects {
		reach = max(reach, o.Reach)
	}
	if reach == plugins.Nothing {
		return nil
	}
	c := &checker{opts: opts, plugins: plugins.NewInstall(), noted: map[install.Finding]bool{}}
	c.objects = newReader(objects, c.stored)
	for i, o := range objects {
		hasPods := o.Kind != nil && o.Kind.Rules.Pods != nil
		switch {
		case o.Existing:
			c.checkExisting(i, o)
		case reach == plugins.Everything || o.Reach != plugins.Nothing || reach == plugins.PodsAndClaims && hasPods:
			c.check(i, o)
		}
	}
	c.checkQuotas()
	slices.SortStableFunc(c.findings, func(a, b install.Finding) int { return a.Object - b.Object })
	return c.findings
}

func (c *checker) add(object int, rule, field, message string) {
	c.findings = append(c.findings, install.Finding{Object: object, Rule: rule, Field: field, Message: message})
}

// checkExisting says so if an object that would bear on the others is left out.
func (c *checker) checkExisting(index int, o Object) {
	if o.Reach > plugins.Itself && c.objects.at(index).Typed == nil {
		c.add(index, NotChecked, "", "the install is not checked against this object, as it has an error or a variable: check it by itself to see which")
	}
}

func (c *checker) check(index int, o Object) {
	var old kinds.Object
	if o.ReadOld != nil {
		old, _ = c.admit(o.Namespace, o.ReadOld(), kinds.Object{})
	}
	obj, v := c.admit(o.Namespace, o.Read(), old)
	if obj.Typed == nil {
		return
	}
	if o.Unsure() {
		v.MayChange = cmp.Or(v.MayChange, "a value that is not given")
	}
	rule, doubt := Refused, ""
	if v.MayChange != "" {
		rule, doubt = Warning, unless(v)
	}
	if old.Typed == nil { // an update is merged into what the plugins have added before
		for _, err := range v.Errors {
			c.add(index, rule, err.Field, withDefaults+err.ErrorBody()+doubt)
		}
	}
	for _, fault := range v.Refusals {
		c.add(index, rule, fault.Field, fault.Message+doubt)
	}
	c.addWarnings(index, v, func(field string) string { return field })
	if len(v.Refusals) > 0 || len(v.Errors) > 0 && old.Typed == nil {
		return
	}
	usage := charge{object: index, namespace: o.Namespace, count: 1, stays: !o.Transient && c.objects.isLatest(index), field: "metadata.name", what: "this object"}
	// The plugins see each quota as if it were there already, so it is not refused by itself.
	if _, isQuota := obj.Typed.(*corev1.ResourceQuota); old.Typed == nil && !isQuota {
		usage.stage = during
	}
	c.charge(v, usage)
	c.checkWorkload(index, obj, usage.stays)
}

const withDefaults = "with what admission adds, such as the defaults of a LimitRange: "

func unless(v plugins.Verdict) string {
	if v.MayChange == "" {
		return ""
	}
	return fmt.Sprintf(" (unless %s mends that)", v.MayChange)
}

// addWarnings takes a function that says where in the object at index a field is.
func (c *checker) addWarnings(index int, v plugins.Verdict, place func(field string) string) {
	for _, fault := range v.Warnings {
		c.add(index, Warning, place(fault.Field), fault.Message)
	}
	for _, u := range v.Undecided {
		policy, found := c.objects.indexOf(u.Kind, u.Name)
		note := install.Finding{Object: policy, Rule: NotChecked, Field: "metadata.name", Message: "this policy is not checked in full, as the install does not give " + u.Needs}
		if found && !c.noted[note] {
			c.noted[note] = true
			c.findings = append(c.findings, note)
		}
	}
}

// admit returns the object as the plugins leave it, or the zero value if it is none.
func (c *checker) admit(namespace string, obj, old kinds.Object) (kinds.Object, plugins.Verdict) {
	r := c.request(namespace, obj)
	if r == nil {
		return kinds.Object{}, plugins.Verdict{}
	}
	if old.Typed != nil {
		old, _ = old.In(obj.Kind, &c.opts.Features) // after a failed conversion, it is judged as a new one
	}
	r.Env.Objects = c.objects
	v := c.plugins.Admit(r, old)
	return r.Object, v
}

// stored returns the object as the server has it without any plugin, or the zero value if it is refused.
func (c *checker) stored(o Object) kinds.Object {
	r := c.request(o.Namespace, o.Read())
	if r == nil || o.Unsure() {
		return kinds.Object{}
	}
	if _, err := r.Admit(); err != nil {
		return kinds.Object{}
	}
	return r.Object
}

// request returns a create, or nil.
func (c *checker) request(namespace string, obj kinds.Object) *request.Request {
	if obj.Typed == nil {
		return nil
	}
	if obj.Typed.GetUID() != "" {
		obj.Kind.Rules.Anonymize(obj.Typed) // it was read from a cluster
	}
	opts := c.opts
	opts.Namespace = namespace
	r, err := request.Of(request.Create, obj, kinds.Object{}, opts)
	if err != nil {
		return nil
	}
	return r
}
