package server

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/patch"
)

// GetScale answers a GET of the scale subresource.
func (s *Server) GetScale(store Store, r Request) (Object, error) {
	return s.serve(store, r, func(c *call) (Object, error) {
		if err := c.load(); err != nil {
			return nil, err
		}
		return c.scaleOf(c.shown)
	})
}

func (c *call) scaleOf(obj Object) (Object, error) {
	scale, err := patch.ScaleOf(obj)
	if err != nil {
		return nil, err
	}
	return Unstructured(scale, c.BodyKind())
}

// replaceScale sends a PUT as the merge patch that does the same.
func (c *call) replaceScale() (Object, error) {
	var scale autoscalingv1.Scale
	if err := Into(c.Object, &scale); err != nil {
		return nil, request.BadRequest("the body is not a Scale: %v", err)
	}
	if uid := c.old.GetUID(); scale.UID != "" && uid != "" && scale.UID != uid {
		return nil, c.conflict("uid", string(scale.UID), string(uid)) // a patch would check the replicas first
	}
	body, err := json.Marshal(map[string]any{"metadata": scale.ObjectMeta, "spec": map[string]int32{"replicas": scale.Spec.Replicas}})
	if err != nil {
		return nil, err
	}
	return c.commit(patch.Merge(body, c.old, c.Options.FieldManager, c.options()...))
}
