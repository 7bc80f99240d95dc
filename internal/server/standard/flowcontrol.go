package standard

import (
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	kubecluster "github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/value/podstate"
)

func flowSchemaKind() schema.GroupKind {
	return schema.GroupKind{Group: flowcontrolv1.GroupName, Kind: "FlowSchema"}
}

func priorityLevelKind() schema.GroupKind {
	return schema.GroupKind{Group: flowcontrolv1.GroupName, Kind: "PriorityLevelConfiguration"}
}

func flowSchemas() schema.GroupVersionResource {
	return flowcontrolv1.SchemeGroupVersion.WithResource("flowschemas")
}

func (c *cluster) createFlowControl() error {
	metadata := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Generation: 1, Annotations: map[string]string{flowcontrolv1.AutoUpdateAnnotationKey: "true"}}
	}
	for _, level := range priorityLevels() {
		obj := &flowcontrolv1.PriorityLevelConfiguration{ObjectMeta: metadata(level.name), Spec: level.spec}
		if _, err := c.server.Seed(flowcontrolv1.SchemeGroupVersion.WithResource("prioritylevelconfigurations"), obj); err != nil {
			return err
		}
	}
	for _, builtin := range flowschema.BuiltinFor(kubecluster.Config(c.Features)) {
		obj := builtin.ToAPI()
		obj.ObjectMeta = metadata(obj.Name)
		c.checkLevel(obj)
		if _, err := c.server.Seed(flowSchemas(), obj); err != nil {
			return err
		}
	}
	return nil
}

type priorityLevel struct {
	name string
	spec flowcontrolv1.PriorityLevelConfigurationSpec
}

func priorityLevels() []priorityLevel {
	limited := func(name string, shares, lendable, queues, hand int32) priorityLevel {
		response := flowcontrolv1.LimitResponse{Type: flowcontrolv1.LimitResponseTypeReject}
		if queues > 0 {
			response.Type, response.Queuing = flowcontrolv1.LimitResponseTypeQueue, &flowcontrolv1.QueuingConfiguration{Queues: queues, HandSize: hand, QueueLengthLimit: 50}
		}
		return priorityLevel{name, flowcontrolv1.PriorityLevelConfigurationSpec{
			Type:    flowcontrolv1.PriorityLevelEnablementLimited,
			Limited: &flowcontrolv1.LimitedPriorityLevelConfiguration{NominalConcurrencyShares: &shares, LendablePercent: &lendable, LimitResponse: response},
		}}
	}
	return []priorityLevel{
		{flowschema.Exempt, flowcontrolv1.PriorityLevelConfigurationSpec{
			Type:   flowcontrolv1.PriorityLevelEnablementExempt,
			Exempt: &flowcontrolv1.ExemptPriorityLevelConfiguration{NominalConcurrencyShares: ptr.To[int32](0), LendablePercent: ptr.To[int32](0)},
		}},
		limited(flowschema.CatchAll, 5, 0, 0, 0),
		limited("global-default", 20, 50, 128, 6),
		limited("leader-election", 10, 0, 16, 4),
		limited("node-high", 40, 25, 64, 6),
		limited("system", 30, 33, 64, 6),
		limited("workload-high", 40, 50, 128, 6),
		limited("workload-low", 100, 90, 128, 6),
	}
}

// afterFlowControl says in each FlowSchema whether its priority level exists.
func (c *cluster) afterFlowControl(server.Change) error {
	for _, stored := range c.server.Objects().List(flowSchemaKind(), "") {
		if obj := stored.DeepCopy().Typed.(*flowschema.FlowSchema).ToAPI(); c.checkLevel(obj) {
			if err := c.updateStatus(flowSchemas(), obj); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLevel sets the condition Dangling, and reports whether that has changed it.
func (c *cluster) checkLevel(obj *flowcontrolv1.FlowSchema) bool {
	condition := flowcontrolv1.FlowSchemaCondition{
		Type: flowcontrolv1.FlowSchemaConditionDangling, LastTransitionTime: c.server.Timestamp(),
		Status: flowcontrolv1.ConditionTrue, Reason: "NotFound", Message: "its priority level does not exist",
	}
	if _, exists := c.server.Objects().Get(priorityLevelKind(), "", obj.Spec.PriorityLevelConfiguration.Name); exists {
		condition.Status, condition.Reason, condition.Message = flowcontrolv1.ConditionFalse, "Found", "its priority level exists"
	}
	stored := podstate.FindOrAdd(&obj.Status.Conditions, func(other flowcontrolv1.FlowSchemaCondition) bool { return other.Type == condition.Type })
	if stored.Status == condition.Status {
		return false
	}
	*stored = condition
	return true
}
