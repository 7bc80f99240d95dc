package crd_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/crd"
	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/patch"
	"github.com/kuberules/kuberules/validation"
)

// resource sends the same requests for one version of an installed kind to the server and to the library.
type resource struct {
	server     *realServer
	random     random
	definition *apiextensionsv1.CustomResourceDefinition
	version    string
	schema     *props
	apiextensionsv1.CustomResourceSubresources
	opts []admission.Option
}

func (s *realServer) resourceOf(r random, set *crd.Set, definition *apiextensionsv1.CustomResourceDefinition, version string) *resource {
	k := &resource{server: s, random: r, definition: definition, version: version, opts: []admission.Option{set.Option(), s.cluster}}
	for _, v := range definition.Spec.Versions {
		if v.Name == version {
			if k.schema = v.Schema.OpenAPIV3Schema; v.Subresources != nil {
				k.CustomResourceSubresources = *v.Subresources
			}
		}
	}
	return k
}

func (k *resource) path(version string) string {
	path := "/apis/" + k.definition.Spec.Group + "/" + version
	if k.definition.Spec.Scope == apiextensionsv1.NamespaceScoped {
		path += "/namespaces/default"
	}
	return path + "/" + k.definition.Spec.Names.Plural
}

// tryChanges compares dry runs of all sorts. written is what live was made from.
func (k *resource) tryChanges(written, live *unstructured.Unstructured, count int) {
	const manager, query = "second", "?dryRun=All&fieldManager=second"
	s, r, at := k.server, k.random, k.path(k.version)+"/"+live.GetName()
	with := func(more admission.Option) []admission.Option { return append(slices.Clone(k.opts), more) }
	for range count {
		manifest := &unstructured.Unstructured{Object: r.changeObject(written.Object, k.schema)}
		changed := &unstructured.Unstructured{Object: r.changeObject(live.Object, k.schema)}
		body := must(json.Marshal(manifest))
		switch sort := r.IntN(12); {
		case sort < 3:
			manifest.SetName(pick(r, "new", "new", "new", "new", "a-much-longer-name", "Not_valid", ""))
			s.compare("create", manifest, nil, must(s.Do(http.MethodPost, k.path(k.version)+query, manifest)), answerOf(patch.Create(manifest, manager, k.opts...)))
		case sort < 5 && k.Status != nil:
			changed.Object["status"] = r.change(changed.Object["status"], ptr.To(k.schema.Properties["status"]))
			s.compare("status", changed, live, must(s.Do(http.MethodPut, at+"/status"+query, changed)), answerOf(patch.Update(changed, live, manager, with(patch.Status())...)))
		case sort == 5:
			s.compare("merge", manifest, live, must(s.Patch(at+query, types.MergePatchType, body)), answerOf(patch.Merge(body, live, manager, k.opts...)))
		case sort == 6:
			s.compare("apply", manifest, live, must(s.Patch(at+query, types.ApplyPatchType, body)), answerOf(patch.Apply(body, live, manager, k.opts...)))
		case sort == 7:
			s.compare("force", manifest, live, must(s.Patch(at+query+"&force=true", types.ApplyPatchType, body)), answerOf(patch.Apply(body, live, manager, with(patch.Force())...)))
		case sort == 8 && k.Scale != nil:
			body = fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, pick(r, -1, 1, 2, 200))
			result, err := patch.Merge(body, live, manager, with(patch.Scale())...)
			if err == nil {
				result.Object = unstructuredOf(must(patch.ScaleOf(result.Object, k.opts...)))
			}
			s.compare("scale", string(body), live, must(s.Patch(at+"/scale"+query, types.MergePatchType, body)), answerOf(result, err))
		default:
			s.compare("update", changed, live, must(s.Do(http.MethodPut, at+query, changed)), answerOf(patch.Update(changed, live, manager, k.opts...)))
		}
	}
}

// answer is what is compared. Messages are not, as some are the library's own.
type answer struct {
	Code int
	// Causes has each field and type once.
	Causes   []string
	Warnings int
	Stored   object
	message  string
}

func answerOf(result admission.Result[*unstructured.Unstructured], err error) answer {
	status := new(apierrors.StatusError)
	if errors.As(err, &status) {
		return refusal(status.ErrStatus)
	}
	fromServer := slices.DeleteFunc(result.Warnings, func(w validation.Warning) bool { return w.Source != validation.SourceServer })
	slices.SortFunc(fromServer, func(a, b validation.Warning) int { return strings.Compare(a.String(), b.String()) })
	return acceptance(must(json.Marshal(must(result.Object, err))), len(slices.Compact(fromServer)))
}

func refusal(status metav1.Status) answer {
	a := answer{Code: int(status.Code), message: status.Message}
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			a.Causes = append(a.Causes, cause.Field+" "+string(cause.Type))
		}
	}
	slices.Sort(a.Causes)
	a.Causes = slices.Compact(a.Causes)
	return a
}

// acceptance leaves out what a store or a clock decides.
func acceptance(body []byte, warnings int) answer {
	stored := fromJSON(body).(object)
	metadata := stored["metadata"].(object)
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp"} {
		delete(metadata, name)
	}
	entries, _ := metadata["managedFields"].([]any)
	for _, entry := range entries {
		delete(entry.(object), "time")
	}
	slices.SortFunc(entries, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if stored["kind"] == "CustomResourceDefinition" {
		delete(metadata, "managedFields")
	}
	return answer{Code: http.StatusOK, Warnings: warnings, Stored: stored}
}

func (s *realServer) compare(sort string, sent any, live *unstructured.Unstructured, response controlplane.Response, got answer) {
	var want answer
	if response.Err() == nil {
		want = acceptance(response.Body, len(response.Warnings))
	} else {
		var status metav1.Status
		must(0, json.Unmarshal(response.Body, &status))
		want = refusal(status)
	}
	s.total++
	s.counts[fmt.Sprint(sort, " ", want.Code)]++
	diff := cmp.Diff(want, got, cmp.FilterPath(func(p cmp.Path) bool { return p.String() == "message" }, cmp.Ignore()))
	if diff == "" {
		return
	}
	if why := s.explain(sort, want, got); why != "" {
		s.counts["explained: "+why]++
		return
	}
	const mostShown = 25
	if s.differences++; s.differences <= mostShown {
		s.t.Errorf("%s of %.1500s\nlive: %.1500s\nserver: %.600s %q\nlibrary: %.600s\n(-server +library):\n%s",
			sort, must(json.Marshal(sent)), must(json.Marshal(live)), want.message, response.Warnings, got.message, diff)
	}
}

// explain names a difference that docs/limits.md lists, or returns "".
func (s *realServer) explain(sort string, server, library answer) string {
	byOtherLibrary := strings.HasSuffix(sort, "define") && !s.isLinkedRelease && server.Code == http.StatusUnprocessableEntity
	switch {
	case server.Code == http.StatusInternalServerError && library.Code == http.StatusBadRequest:
		return "the server calls a request that does not fit the schema its own fault"
	case byOtherLibrary && library.Code == server.Code:
		return "both refuse a definition, for causes that differ"
	case byOtherLibrary && !slices.ContainsFunc(server.Causes, func(cause string) bool { return !strings.Contains(cause, ".default") }):
		return "a definition's own defaults are checked as the linked release checks them"
	}
	return ""
}
