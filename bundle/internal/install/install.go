// Package install checks the references between the objects of an install.
//
// [Describe] boils an object down to what the rules need: what it offers, and what it
// asks of others. [Check] then looks each demand up in an index, so its time is linear
// in the objects.
package install

import (
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/cluster"
)

// Finding is about one object.
type Finding struct {
	// Object is an index into the argument of [Check].
	Object               int
	Rule, Field, Message string
}

// Options describe the cluster around the install.
type Options struct {
	Cluster cluster.Config
	// Strict takes the install for all that the cluster holds beside its built-in
	// objects. Without it, something absent is reported only on evidence of a mistake.
	Strict bool
	// Incomplete says that some of the install is left out, so that nothing absent is reported.
	Incomplete bool
	// AssumedNamespace, if set, is that of the objects which name none, where the tool that
	// applies them may choose any other.
	AssumedNamespace string
	// Removed, if set, reports whether the install before this one had an object that this one lacks.
	Removed func(ID) bool
}

// Check returns what does not fit together, in the order of the objects. Several may
// have one ID, as overlays do: a demand is then met if any of them meets it.
func Check(objects []*Object, opts Options) []Finding {
	c := newChecker(objects, opts)
	for _, o := range objects {
		c.checkReferences(o)
		c.checkGoverningService(o)
		c.checkEndpointPorts(o)
		c.checkSelection(o)
		c.checkSelectedPorts(o)
		c.checkOverlap(o)
		c.checkClaimNames(o)
	}
	c.checkFlowSchemas()
	return c.sorted()
}

type checker struct {
	Options
	objects  []*Object
	names    *nameIndex
	pods     *podIndex
	services func() *podIndex
	claims   claimIndex
	// operated are the places in which an operator may make objects that the install lacks.
	operated  sets.Set[place]
	labellers sets.Set[ID]
	findings  []Finding
}

func newChecker(objects []*Object, opts Options) *checker {
	operated := sets.New(place{namespace: metav1.NamespaceSystem}) // for the control plane's own pods
	for i, o := range objects {
		if o.index = i; o.operated {
			operated.Insert(place{o.Namespace, o.Chart})
		}
	}
	names := newNameIndex(objects, builtinObjects(objects, opts.Cluster))
	return &checker{
		Options:   opts,
		objects:   objects,
		names:     names,
		labellers: labellers(objects, names),
		pods:      newPodIndex(objects),
		services:  sync.OnceValue(func() *podIndex { return newServiceIndex(objects) }),
		operated:  operated,
		claims:    newClaimIndex(objects),
	}
}

func (c *checker) warn(o *Object, rule, field, format string, args ...any) {
	c.findings = append(c.findings, Finding{Object: o.index, Rule: rule, Field: field, Message: fmt.Sprintf(format, args...)})
}

// warnAbsent reports that something is not in the install, if there is evidence of a
// mistake or the cluster is taken to hold nothing else.
func (c *checker) warnAbsent(o *Object, rule, field, what, evidence string) {
	switch {
	case c.Incomplete:
	case evidence != "":
		c.warn(o, rule, field, "%s: %s", what, evidence)
	case c.Strict:
		c.warn(o, rule, field, "%s: add it, unless the cluster has it", what)
	}
}

// mayBeOne reports whether two namespaces that differ here may be the same in the cluster.
func (c *checker) mayBeOne(a, b string) bool {
	return c.AssumedNamespace != "" && (a == c.AssumedNamespace || b == c.AssumedNamespace)
}

func (c *checker) sorted() []Finding {
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return a.Object - b.Object })
	return c.findings
}
