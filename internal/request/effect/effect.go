// Package effect works out what a write, or a new release, would change.
package effect

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Result is what a write would do.
type Result struct {
	Fields []diff.Change
	// Frozen are the paths that differ and cannot change. If there are any, the
	// consequences are those of deleting the object and creating it again.
	Frozen []string
	// Rolling are the paths whose change makes the controller replace pods.
	Rolling []string
	rules.Consequences
}

// Of runs an update. The error is Invalid if the server would refuse the object for
// any reason but Frozen.
func Of(r *request.Request) (Result, error) {
	ignoreServerMetadata(r)
	creation := creationOf(r)
	desired, live := r.Object.Typed, r.Old.Typed
	merged := r.Options.Write.Merged
	if !merged {
		meta.Inherit(&meta.Of(desired).Annotations, live.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
		r.Object.Kind.Rules.Inherit(desired, live)
	}

	r.Prepare()
	errs, c := r.Validate(), r.Collector()
	if desired.GetName() != live.GetName() {
		c.Frozen = append(c.Frozen, "metadata.name")
	}
	if len(c.Frozen) > 0 {
		creation.Object.Kind.Rules.Anonymize(creation.Object.Typed)
		creation.Prepare()
		errs = creation.Validate()
	}
	if len(errs) > 0 {
		return Result{}, request.Invalid(r.Object, errs)
	}

	r.Finish()
	result := Result{Fields: Fields(r.Old, r.Object), Frozen: c.Frozen}
	// An apply is sent whatever it changes, and may store a new spelling of a quantity.
	if len(result.Fields) > 0 || merged {
		result.Consequences = r.Object.Kind.Rules.Consequences(c, desired, live)
		result.Rolling = pathsWithin(result.RolledBy, result.Fields)
	}
	return result, nil
}

// OfCreation runs a create, whose fields all differ from an empty object's.
func OfCreation(r *request.Request) (Result, error) {
	if _, err := r.Admit(); err != nil {
		return Result{}, err
	}
	kind := r.Object.Kind
	return Result{
		Fields:       Fields(kinds.Object{Kind: kind, Typed: kind.New()}, r.Object),
		Consequences: kind.Rules.Consequences(r.Collector(), r.Object.Typed, nil),
	}, nil
}

// OfDeletion returns what goes with an object. It does not change live.
func OfDeletion(live kinds.Object, opts *options.Set) rules.Consequences {
	c, stored := opts.Collector(), live.DeepCopy().Typed
	live.Kind.Rules.Default(&c.Features, stored)
	return live.Kind.Rules.Consequences(&c, nil, stored)
}

// ignoreServerMetadata clears what a desired object has from being read from a
// cluster, and an update could not change.
func ignoreServerMetadata(r *request.Request) {
	desired := meta.Of(r.Object.Typed)
	if desired.Name == "" && (desired.GenerateName != "" || getsAName(r)) {
		desired.Name = r.Old.Typed.GetName()
	}
	desired.UID, desired.DeletionTimestamp, desired.DeletionGracePeriodSeconds = "", nil, nil
}

// getsAName reports whether a create makes up a name for the object, as for a LimitRange.
func getsAName(r *request.Request) bool {
	creation := creationOf(r)
	creation.Prepare()
	return creation.Object.Typed.GetName() != ""
}

func creationOf(r *request.Request) request.Request {
	return request.Request{Op: request.Create, Object: r.Object.DeepCopy(), Options: r.Options}
}

// pathsWithin returns the paths of the changes at or below path. If there is none, as
// when only a quantity's spelling differs, it returns path itself.
func pathsWithin(path string, fields []diff.Change) []string {
	if path == "" {
		return nil
	}
	var paths []string
	for _, change := range fields {
		if change.Within(path) {
			paths = append(paths, change.Path)
		}
	}
	if paths == nil {
		return []string{path}
	}
	return paths
}
