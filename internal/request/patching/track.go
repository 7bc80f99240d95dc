package patching

import (
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request/fieldmanager"
	"github.com/kuberules/kuberules/internal/rules"
)

// track gives obj its defaults, which its sender comes to own too, and notes the new owners.
func (w *Write) track(obj kinds.Object) error {
	w.kind.Rules.Default(&w.Options.Features, obj.Typed)
	w.defaulted = true
	if normalize := w.kind.Rules.NormalizeForOwnership; normalize != nil {
		obj.Typed = obj.Typed.DeepCopyObject().(rules.Object)
		normalize(&w.Options.Features, obj.Typed)
	}
	sent, err := w.contentOf(obj)
	if err != nil {
		return err
	}
	var live fieldmanager.Object
	if !w.creates() {
		if live, err = w.contentOf(w.old); err != nil {
			return err
		}
	}
	if err := checkTrackingLimits(live, sent, w.Options.Write.Subresource); err != nil {
		return err
	}
	switch resource, err := w.resource(); {
	case err != nil:
		return err
	case w.creates():
		w.entries = resource.Create(sent, w.Manager)
	default:
		w.entries = resource.Update(live, sent, w.Manager)
	}
	return nil
}
