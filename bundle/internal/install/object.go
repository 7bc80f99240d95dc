package install

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/kinds/allkinds"
	"github.com/kuberules/kuberules/internal/release/feature"
)

// ID tells an object from all others in a cluster.
type ID struct {
	schema.GroupKind
	// Namespace is empty for a kind that has none.
	Namespace, Name string
}

// String returns text such as `Service "db"`.
func (id ID) String() string { return fmt.Sprintf("%s %.253q", id.Kind, id.Name) }

func idOf(group, kind, namespace, name string) ID {
	return ID{GroupKind: schema.GroupKind{Group: group, Kind: kind}, Namespace: namespace, Name: name}
}

// idIn returns the ID that a reference from a namespace stands for.
func idIn(kind schema.GroupKind, namespace, name string) ID {
	if entries := allkinds.For(feature.Newest).Versions(kind); len(entries) > 0 && !entries[0].Namespaced() {
		namespace = ""
	}
	return ID{kind, namespace, name}
}

// Object is what the rules keep of an object. Most fields are for a few kinds only.
type Object struct {
	ID
	// Chart is the Helm chart that made the object, if that is known. What one chart leaves
	// unused is no evidence of a mistake in another.
	Chart string
	index int

	// What it offers.
	parts   *parts   // nil if they are unknown
	purpose purpose  // of a Secret or a Service
	pods    *pods    // of a workload or a pod
	service *service // of a Service
	claims  []claimTemplate
	makes   []ID // what its operator creates
	// hasPeers is set for a StatefulSet of several pods. They find each other by its Service,
	// so that needs no evidence to be missed.
	hasPeers bool
	// labelsPods is set for a role that lets its holder change pods.
	labelsPods bool
	// operated is set for a custom resource, whose operator may make any object.
	operated bool
	schema   *flowschema.FlowSchema

	// What it asks of others.
	references    []reference
	selection     *selection
	endpointPorts []namedField
	selectedPorts []selectedPort
}

// Deploys reports whether o tells Flux or Argo CD to apply a folder, in a namespace that it may choose.
func (o *Object) Deploys() bool {
	return o.IsFluxKustomization() || o.Group == "argoproj.io" && strings.HasPrefix(o.Kind, "Application")
}

// IsFluxKustomization reports whether o tells Flux to apply a folder.
func (o *Object) IsFluxKustomization() bool { return o.Group == "kustomize.toolkit.fluxcd.io" }

// Refused notes that the server does not store o. Others may still name it, so that one
// fault gives one finding.
func (o *Object) Refused() { o.schema = nil }

// parts are the keys of a ConfigMap or a Secret, or the names and numbers of a
// Service's ports. They are sorted.
type parts []string

// purpose sets apart the objects of a kind that cannot stand in for each other.
type purpose uint8

const (
	general purpose = iota
	registryLogin
	accountToken
	headless
	withoutSelector
)

// pods are those of one workload, or one pod.
type pods struct {
	labels map[string]string
	// ports holds the named ones, unless anyPort is set because they are unknown.
	ports   []portName
	anyPort bool
	// lasting is false for pods that run to an end.
	lasting bool
	// selector is set for a lasting workload that no other object controls.
	selector *metav1.LabelSelector
}

type portName struct {
	name     string
	protocol corev1.Protocol
}

type service struct {
	labels    map[string]string
	portNames []string
	targets   []targetPort
}

type targetPort struct {
	portName
	field string
}

// selection is the choice of pods that a Service or a disruption budget makes.
type selection struct {
	selector *metav1.LabelSelector
	// consequence completes "without a workload that matches".
	consequence string
}

// namedField is a name, and the path at which an object gives it.
type namedField struct{ name, field string }

// claimTemplate has as its name what all its claims' names begin with.
type claimTemplate = namedField

// A reference is a field that names another object, and perhaps a part of it.
type reference struct {
	need  need
	to    ID
	field string
	// namespaceField is set if the reference can state a namespace.
	namespaceField string
	part           namedField
	// optional references only show that their object is in use.
	optional bool
}

// referenceFor returns o's first reference of a need, or nil.
func (o *Object) referenceFor(need need) *reference {
	for i := range o.references {
		if o.references[i].need == need {
			return &o.references[i]
		}
	}
	return nil
}

func (o *Object) refer(need need, name, field string) *reference {
	o.references = append(o.references, reference{need: need, to: idIn(needs()[need].kind, o.Namespace, name), field: field, optional: name == ""})
	return &o.references[len(o.references)-1]
}
