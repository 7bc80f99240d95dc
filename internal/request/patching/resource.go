package patching

import (
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/request/fieldmanager"
)

// resource describes the object, or its status, to package fieldmanager.
func (w *Write) resource() (*fieldmanager.Resource, error) {
	types, err := w.typeConverter()
	if err != nil {
		return nil, err
	}
	r := &fieldmanager.Resource{
		Types:       types,
		Kind:        w.version,
		Subresource: w.Options.Write.Subresource,
		KeepsOwners: w.Options.Features.On(feature.UntrackedWriteKeepsOwners),
		APIVersions: w.servedVersions(),
		Convert:     w.convert,
		Now:         w.Now,
		Empty: func() map[string]any {
			empty, _ := w.contentOf(kinds.Object{Kind: w.kind, Typed: w.kind.New()}) // a zero value is JSON
			return empty.Content
		},
	}
	isCustom := w.kind.Is(kinds.Custom)
	if r.IgnoredIn = r.APIVersions; isCustom { // whose other versions need not have the subresource
		r.IgnoredIn = r.APIVersions[:1]
	}
	switch status := w.kind.Rules.Status; {
	case status == nil:
	case w.kind.Rules.Parts[r.Subresource] != nil:
		r.Ignored = w.kind.Rules.Parts[r.Subresource].Unowned
	case r.Subresource != kinds.Status:
		r.Ignored = []string{"status"}
	case status.KeepsMetadata && (!isCustom || !w.Options.Features.On(feature.StatusOwnsMetadata)):
		r.Ignored = []string{"spec", "metadata"}
	default:
		r.Ignored = append([]string{"spec"}, w.kind.KeptByStatus...)
	}
	return r, nil
}

// contentOf returns a copy of obj as JSON values, in the request's version and with its managedFields apart.
func (w *Write) contentOf(obj kinds.Object) (fieldmanager.Object, error) {
	entries := obj.Typed.GetManagedFields()
	obj.Typed.SetManagedFields(nil)
	defer obj.Typed.SetManagedFields(entries)
	whole, err := obj.Unstructured()
	if err != nil {
		return fieldmanager.Object{}, request.BadRequest("the object is not JSON: %v", err)
	}
	whole.SetGroupVersionKind(w.version)
	return fieldmanager.Object{Content: whole.Object, Entries: entries}, nil
}

// servedVersions returns the request's apiVersion, and the others in which the release serves the kind.
func (w *Write) servedVersions() []string {
	versions := []string{w.version.GroupVersion().String()}
	for _, kind := range w.Options.Kinds.Versions(w.kind.GroupKind()) {
		for _, apiVersion := range kind.APIVersions {
			if !w.Options.ExplicitRelease || w.Options.Features.On(kind.Serving(apiVersion)) {
				versions = append(versions, apiVersion)
			}
		}
	}
	return versions
}
