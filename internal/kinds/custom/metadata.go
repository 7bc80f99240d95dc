package custom

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// AnyKind stands for a custom kind whose definition is unknown. It keeps every field, and
// checks only the metadata. It belongs in no registry.
var AnyKind = sync.OnceValue(func() *kinds.Kind {
	return kinds.NewUntyped(schema.GroupVersionKind{}, kinds.Names{}, rules.Kind[*rules.Untyped]{
		Meta:  metadataRules(true).Always,
		Write: rules.Write[*rules.Untyped]{Warn: warnOfFinalizers},
	}, kinds.AnySchema{}, 0)
})

// metadataRules are those of definitions and of custom resources alike.
func metadataRules(namespaced bool) meta.Kind {
	return meta.Kind{Namespaced: namespaced, Generations: true, FixedName: true, BareFinalizers: true, BareFinalizersOnUpdate: true}
}

// warnOfFinalizers warns of each new finalizer without a domain, which a built-in kind would refuse.
func warnOfFinalizers(c *report.Collector, obj, old *rules.Untyped) {
	seen := sets.New[string]()
	if old != nil {
		seen.Insert(old.Finalizers...)
	}
	for i, name := range obj.Finalizers {
		bare := c.Scratch()
		if meta.FinalizerDomain(&bare, nil, name); len(bare.Errors) > 0 && !seen.Has(name) {
			p := report.Root("metadata").Child("finalizers")
			c.Warn(report.BareFinalizer, p.OddIndex(report.NoIndex, i), "another controller may use %q too: %s", name, bare.Errors[0].Detail)
		}
		seen.Insert(name)
	}
}
