// Package kinds is the registry of the kinds that are judged. Whatever needs to tell
// kinds apart looks one up here, and asks its entry.
package kinds

import (
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/rules"
)

// Kind is one entry: a kind, in the versions that share their fields. It must not change
// once it is in a [Registry].
type Kind struct {
	// GroupVersionKind has the version that the server prefers.
	schema.GroupVersionKind
	Names
	// APIVersions start with the preferred one.
	APIVersions []string
	Rules       rules.Kind[rules.Object]

	// Type is the struct that the rules work on. It is [rules.Untyped] if Schema is set.
	Type   reflect.Type
	Schema Schema
	// Newer leads to the fields of Type that not every release has.
	Newer func() *newer.Plan
	// Convert is set if the kind has other entries, for other versions.
	Convert Conversion
	// KeptByStatus are the paths in the metadata that no write to the status comes to own.
	KeptByStatus []string

	traits   Trait
	serving  func(apiVersion string) feature.Feature
	apiTypes []apiType
}

// Names are what a URL and kubectl call a kind. For a built-in kind, package served has the
// short names and the categories, which differ between releases.
type Names struct {
	// Resource is the plural in a URL.
	Resource, Singular     string
	ShortNames, Categories []string
}

// Trait is a property that only some kinds have.
type Trait uint

const (
	// Core marks the three kinds that are judged without AllKinds.
	Core Trait = 1 << iota
	// Custom marks a kind that a definition has added. It too is judged without AllKinds.
	Custom
	// SchemaOnly means that only the types of the fields and the metadata are checked.
	SchemaOnly
	// CreatedByUpdate means that an update of an absent object creates it.
	CreatedByUpdate
	// NeedsResourceVersion means that the server refuses an update without one.
	NeedsResourceVersion
	// OrphansByDefault means that a deletion that names no propagation policy leaves the dependents.
	OrphansByDefault
)

// NewTyped returns the entry of a kind whose objects are of the type T.
func NewTyped[T any, P interface {
	*T
	rules.Object
}](apiVersion, name, resource string, kind rules.Kind[P], traits Trait) *Kind {
	return &Kind{
		GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, name),
		Names:            Names{Resource: resource, Singular: strings.ToLower(name)},
		APIVersions:      []string{apiVersion},
		Rules:            rules.Adapt(kind),
		Type:             reflect.TypeFor[T](),
		Newer:            sync.OnceValue(func() *newer.Plan { return newer.PlanOf(reflect.TypeFor[T]()) }),
		traits:           traits,
		serving:          func(string) feature.Feature { return feature.Always },
	}
}

// ServedIn says which releases serve each apiVersion, and adds some that share the entry. It returns k.
func (k *Kind) ServedIn(serving func(apiVersion string) feature.Feature, more ...string) *Kind {
	k.serving, k.APIVersions = serving, append(k.APIVersions, more...)
	return k
}

// Is reports whether k has one of these traits.
func (k *Kind) Is(t Trait) bool { return k.traits&t != 0 }

// Namespaced reports whether objects of the kind live in a namespace.
func (k *Kind) Namespaced() bool { return k.Rules.Meta(new(feature.Set)).Namespaced }

// Serving returns the releases that serve one of the kind's APIVersions.
func (k *Kind) Serving(apiVersion string) feature.Feature { return k.serving(apiVersion) }

// GroupResource returns the name by which errors and roles know the kind.
func (k *Kind) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: k.Group, Resource: k.Resource}
}

// New returns an empty object of k.Type.
func (k *Kind) New() rules.Object { return reflect.New(k.Type).Interface().(rules.Object) }

func (k *Kind) keptByStatus(paths ...string) *Kind {
	k.KeptByStatus = paths
	return k
}
