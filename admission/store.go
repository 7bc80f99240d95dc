package admission

import (
	"github.com/kuberules/kuberules/defaults"
	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/prepare"
	"github.com/kuberules/kuberules/internal/quantity"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/statefulset"
)

// store turns the request's object into what the server would store. The old
// object is defaulted on the way, as it is when the server reads it.
func (r *request) store() {
	switch obj := r.object.(type) {
	case *endpoints.Endpoints:
		old, _ := r.old.(*endpoints.Endpoints)
		storeEndpoints(obj, old)
	case *statefulset.StatefulSet:
		old, _ := r.old.(*statefulset.StatefulSet)
		storeStatefulSet(r.op, obj, old, r.settings.MaxUnavailableOff)
	case *flowschema.FlowSchema:
		old, _ := r.old.(*flowschema.FlowSchema)
		storeFlowSchema(r.op, obj, old)
	}
}

func storeEndpoints(e, old *endpoints.Endpoints) {
	defaults.Endpoints(e)
	defaults.Endpoints(old)
	if old == nil {
		e.ObjectMeta = meta.Created(e.ObjectMeta)
	} else {
		e.ObjectMeta = meta.Updated(e.ObjectMeta, &old.ObjectMeta)
	}
}

func storeStatefulSet(op operation, set, old *statefulset.StatefulSet, maxUnavailableOff bool) {
	if op == create {
		set.ObjectMeta = meta.Created(set.ObjectMeta)
		set.Generation, set.Status = 1, statefulset.Status{}
		prepare.Spec(&set.Spec, nil, maxUnavailableOff)
		return
	}
	set.ObjectMeta = meta.Updated(set.ObjectMeta, &old.ObjectMeta)
	prepare.Old(&old.Spec, maxUnavailableOff)
	if op == updateStatus {
		set.Spec = old.Spec
		return
	}
	set.Status = old.Status
	prepare.Spec(&set.Spec, &old.Spec, maxUnavailableOff)
	if !quantity.DeepEqual(&set.Spec, &old.Spec) {
		set.Generation++
	}
}

func storeFlowSchema(op operation, schema, old *flowschema.FlowSchema) {
	defaults.FlowSchema(schema)
	defaults.FlowSchema(old)
	switch op {
	case create:
		schema.ObjectMeta = meta.Created(schema.ObjectMeta)
		schema.Generation, schema.Status = 1, flowschema.Status{}
	case update:
		schema.ObjectMeta, schema.Status = meta.Updated(schema.ObjectMeta, &old.ObjectMeta), old.Status
		if !quantity.DeepEqual(&schema.Spec, &old.Spec) {
			schema.Generation++
		}
	case updateStatus:
		schema.ObjectMeta, schema.Spec = old.ObjectMeta, old.Spec
	}

	// The store does not tell an empty list from none, and this one shows in JSON.
	for _, rule := range schema.Spec.Rules {
		for i := range rule.ResourceRules {
			if len(rule.ResourceRules[i].Namespaces) == 0 {
				rule.ResourceRules[i].Namespaces = nil
			}
		}
	}
}
