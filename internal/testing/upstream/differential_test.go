package upstream

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
	"github.com/kuberules/kuberules/internal/changes"
	"github.com/kuberules/kuberules/internal/testing/mutate"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
	"github.com/kuberules/kuberules/validation"
)

var (
	cases     = flag.Uint64("cases", 10_000, "how many requests the differential tests make")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first request")
	savePath  = flag.String("save", "", "a file for the smallest request of each kind of difference, ready to be recorded")
)

func newMutator(t *testing.T) *mutate.Mutator {
	var generated []runtime.Object
	for seed := range 200 {
		generated = append(generated,
			endpointstest.Endpoints().Example(seed).ToAPI(),
			statefulsettest.StatefulSet().Example(seed).ToAPI(),
			flowschematest.FlowSchema().Example(seed).ToAPI())
	}
	return mutate.New(t, generated...)
}

func TestDifferential(t *testing.T) {
	mutator, found, allowed, crashed := newMutator(t), differences{}, 0, 0
	defer setMaxUnavailable(true)
	for seed := *firstSeed; seed < *firstSeed+*cases; seed++ {
		var opts []admission.Option
		gateOff := seed/100%10 == 9
		if gateOff {
			opts = append(opts, admission.WithoutMaxUnavailable())
		}
		if seed%100 == 0 || seed == *firstSeed {
			setMaxUnavailable(!gateOff)
		}
		req := mutator.Request(seed)
		theirs, ours := serve(req), admit(req, opts)
		if theirs.crashed {
			if crashed++; !hasAnonymousBundle(req.Object) || ours.stored == nil {
				found.add(seed, req, "Kubernetes panics, and not in the one case that the docs list")
			}
			continue
		}
		if set, ok := req.Object.(*appsv1.StatefulSet); ok && len(set.Spec.VolumeClaimTemplates) > 1 {
			theirs.causes, ours.causes = anyClaimIndex(set, theirs.causes), anyClaimIndex(set, ours.causes)
		}
		found.add(seed, req, compare(theirs, ours)...)
		if theirs.stored != nil {
			allowed++
		}
	}
	t.Logf("%d requests, %d allowed, %d on which Kubernetes panics", *cases, allowed, crashed)
	if share := float64(allowed) / float64(*cases); *cases >= 1000 && (share < 0.1 || share > 0.9) {
		t.Errorf("%.0f%% were allowed: the requests are too much alike", 100*share)
	}
	found.report(t, *savePath)
}

func hasAnonymousBundle(obj runtime.Object) bool {
	set, ok := obj.(*appsv1.StatefulSet)
	return ok && slices.ContainsFunc(set.Spec.Template.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Projected != nil && slices.ContainsFunc(v.Projected.Sources, func(source corev1.VolumeProjection) bool {
			return source.ClusterTrustBundle != nil && source.ClusterTrustBundle.Name == nil && source.ClusterTrustBundle.SignerName == nil
		})
	})
}

// anyClaimIndex blanks the index of the volumes that stand for claim templates. The
// server takes them from a map, so their order changes from one run to the next.
func anyClaimIndex(set *appsv1.StatefulSet, causes []recorded.Cause) []recorded.Cause {
	claims := sets.New[string]()
	for _, claim := range set.Spec.VolumeClaimTemplates {
		claims.Insert(claim.Name)
	}
	for i := range causes {
		for index := range len(claims) {
			causes[i].Field = strings.Replace(causes[i].Field, fmt.Sprintf(".volumes[%d].", index), ".volumes[claim].", 1)
		}
	}
	return causes
}

// TestPodTemplate holds PodTemplate's verdict to the server's on a pod made from
// the template, and on the template by itself.
func TestPodTemplate(t *testing.T) {
	mutator, found := newMutator(t), differences{}
	for seed := *firstSeed; seed < *firstSeed+*cases; seed++ {
		set, ok := mutator.Request(seed).Object.(*appsv1.StatefulSet)
		if !ok {
			continue
		}
		template := &set.Spec.Template
		req := mutate.Request{Op: "create", Object: podFrom(template)}
		theirs, errs := serve(req), validation.PodTemplate(template, nil)
		if theirs.stored != nil {
			theirs = serve(mutate.Request{Op: "create", Object: &corev1.PodTemplate{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PodTemplate"},
				ObjectMeta: metav1.ObjectMeta{Name: "sample", Namespace: "conformance"},
				Template:   *template,
			}})
		}
		switch {
		case theirs.crashed:
		case theirs.stored != nil && len(errs) > 0:
			found.add(seed, req, fmt.Sprint("only we refuse: ", recorded.Causes(errs)[0]))
		case theirs.stored == nil && len(errs) == 0:
			found.add(seed, req, fmt.Sprint("only they refuse: ", theirs.causes[0]))
		}
	}
	found.report(t, "")
}

// podFrom makes a pod as a controller does, with the account that the
// ServiceAccount admission plugin would add.
func podFrom(template *corev1.PodTemplateSpec) *corev1.Pod {
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: template.Spec}
	pod.Name, pod.Namespace = "sample-0", "conformance"
	pod.Labels, pod.Annotations, pod.Finalizers = template.Labels, template.Annotations, template.Finalizers
	if pod.Spec.ServiceAccountName+pod.Spec.DeprecatedServiceAccount == "" {
		pod.Spec.ServiceAccountName = "default"
	}
	return pod
}

func admit(req mutate.Request, opts []admission.Option) answer {
	var result admission.Result[runtime.Object]
	var err error
	switch req.Op {
	case "create":
		result, err = admission.Create(req.Object, opts...)
	case "update":
		result, err = admission.Update(req.Object, req.Old, opts...)
	default:
		result, err = admission.UpdateStatus(req.Object, req.Old, opts...)
	}
	a := answer{stored: result.Object}
	if err != nil {
		a.causes = causesOf(err)
	}
	for _, w := range result.Warnings {
		if w.Source == validation.SourceServer {
			a.warnings = append(a.warnings, w.Field)
		}
	}
	slices.Sort(a.warnings)
	return a
}

func compare(theirs, ours answer) []string {
	var found []string
	found = append(found, onlyIn("their error", theirs.causes, ours.causes)...)
	found = append(found, onlyIn("our error", ours.causes, theirs.causes)...)
	if len(found) > 0 {
		return found
	}
	found = append(found, onlyIn("their warning", theirs.warnings, ours.warnings)...)
	found = append(found, onlyIn("our warning", ours.warnings, theirs.warnings)...)
	if !equality.Semantic.DeepEqual(theirs.stored, ours.stored) {
		found = append(found, "stored object: "+firstChange(theirs.stored, ours.stored))
	}
	return found
}

func firstChange(theirs, ours runtime.Object) string {
	var differ changes.Differ
	switch theirs := theirs.(type) {
	case *corev1.Endpoints:
		changes.Compare(&differ, nil, theirs, ours.(*corev1.Endpoints))
	case *appsv1.StatefulSet:
		changes.Compare(&differ, nil, theirs, ours.(*appsv1.StatefulSet))
	case *flowcontrolv1.FlowSchema:
		changes.Compare(&differ, nil, theirs, ours.(*flowcontrolv1.FlowSchema))
	}
	return differ.Changes[0].Path
}

func onlyIn[T comparable](whose string, list, other []T) []string {
	var found []string
	for _, element := range list {
		if !slices.Contains(other, element) {
			found = append(found, fmt.Sprintf("only %s: %v", whose, element))
		}
	}
	return found
}

// differences keeps a count and the smallest request for each kind of difference.
type differences map[string]*difference

type difference struct {
	count   int
	seed    uint64
	request []byte
}

var subscripts = regexp.MustCompile(`\[[^]]*\]`)

func (d differences) add(seed uint64, req mutate.Request, found ...string) {
	for _, text := range found {
		kind := req.Op + ": " + subscripts.ReplaceAllString(text, "[]")
		line := map[string]any{"id": kind, "op": req.Op, "object": req.Object}
		if req.Old != nil {
			line["old"], line["planted"] = req.Old, true
		}
		request := must(json.Marshal(line))
		if d[kind] == nil {
			d[kind] = &difference{}
		}
		if d[kind].count++; d[kind].request == nil || len(request) < len(d[kind].request) {
			d[kind].seed, d[kind].request = seed, request
		}
	}
}

func (d differences) report(t *testing.T, file string) {
	var lines []byte
	for _, kind := range slices.Sorted(maps.Keys(d)) {
		t.Errorf("%s (%d times; -seed=%d -cases=1)", kind, d[kind].count, d[kind].seed)
		lines = append(append(lines, d[kind].request...), '\n')
	}
	if file != "" {
		if err := os.WriteFile(file, lines, 0o600); err != nil {
			t.Error(err)
		}
	}
}
