package live

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/endpoints/endpointstest"
	"github.com/kuberules/kuberules/flowschema/flowschematest"
	"github.com/kuberules/kuberules/internal/testing/recorded"
	"github.com/kuberules/kuberules/statefulset/statefulsettest"
)

func TestServerStoresGeneratedObjectsAsWeDo(t *testing.T) {
	t.Run("Endpoints", func(t *testing.T) {
		storesAsWeDo(t, endpointstest.Endpoints(), endpointstest.CmpOptions())
	})
	t.Run("StatefulSet", func(t *testing.T) {
		storesAsWeDo(t, statefulsettest.StatefulSet(), statefulsettest.CmpOptions())
	})
	t.Run("FlowSchema", func(t *testing.T) {
		storesAsWeDo(t, flowschematest.FlowSchema(), flowschematest.CmpOptions())
	})
}

// object is a pointer to one of the three kinds.
type object[Kind any] interface {
	*Kind
	runtime.Object
	metav1.Object
}

// storesAsWeDo creates 1,000 objects by dry run. The answers leave out what only a
// server can know.
func storesAsWeDo[Kind any, Object object[Kind]](t *testing.T, generator *rapid.Generator[Object], options cmp.Options) {
	server := dryRuns(t)
	for i, sent := range examples(t, generator, 1000) {
		answer, err := server.Ask(recorded.Create, encode(t, sent))
		if err != nil || !answer.Allowed {
			t.Fatalf("object %d: the server answers %+v (error: %v) to\n%s", i, answer, err, encode(t, sent))
		}
		ours, err := admission.Create(sent)
		if err != nil {
			t.Fatalf("object %d: only we refuse it: %v\n%s", i, err, encode(t, sent))
		}
		stored := Object(recorded.Decode[Kind](t, answer.Object))
		if diff := cmp.Diff(stored, ours.Object, options); diff != "" {
			t.Fatalf("object %d (-server +ours):\n%s\n%s", i, diff, encode(t, sent))
		}
	}
}
