package fakeclient

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kuberules/kuberules/fakeclient/internal/server"
	"github.com/kuberules/kuberules/fakeclient/internal/simulator"
)

// lifecycle is the reactor that adds what the garbage collector needs of a server.
type lifecycle struct {
	tracker clienttesting.ObjectTracker
	kinds   map[schema.GroupVersionResource]simulator.Kind
}

func (l lifecycle) react(action clienttesting.Action) (handled bool, _ runtime.Object, _ error) {
	kind, simulated := l.kinds[action.GetResource()]
	if !simulated || action.GetSubresource() != "" {
		return false, nil, nil
	}
	switch action := action.(type) {
	case clienttesting.CreateActionImpl:
		// The later reactors share this copy of the caller's object.
		if obj, err := meta.Accessor(action.Object); err == nil && obj.GetUID() == "" {
			obj.SetUID(uuid.NewUUID())
		}
	case clienttesting.DeleteActionImpl:
		return l.delete(kind, action)
	}
	return false, nil, nil
}

// delete leaves an object that can go at once to the later reactors.
func (l lifecycle) delete(kind simulator.Kind, action clienttesting.DeleteActionImpl) (handled bool, _ runtime.Object, _ error) {
	stored, _ := l.tracker.Get(action.Resource, action.Namespace, action.Name)
	obj, exists := stored.(simulator.Object)
	if !exists {
		return false, nil, nil
	}
	changed, err := simulator.MarkForDeletion(kind, obj, &action.DeleteOptions)
	if err != nil || len(action.DeleteOptions.DryRun) > 0 {
		return true, nil, err
	}
	if len(obj.GetFinalizers()) > 0 && obj.GetDeletionTimestamp() == nil {
		server.MarkTerminating(obj)
		changed = true
	}
	if changed {
		if version, err := strconv.ParseUint(obj.GetResourceVersion(), 10, 64); err == nil {
			obj.SetResourceVersion(strconv.FormatUint(version+1, 10))
		}
		err = l.tracker.Update(action.Resource, obj, action.Namespace)
	}
	return err != nil || len(obj.GetFinalizers()) > 0, nil, err
}
