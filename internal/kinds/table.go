package kinds

import (
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/rules/apps"
	"github.com/kuberules/kuberules/internal/rules/autoscaling"
	"github.com/kuberules/kuberules/internal/rules/batch"
	"github.com/kuberules/kuberules/internal/rules/coordination"
	"github.com/kuberules/kuberules/internal/rules/core"
	"github.com/kuberules/kuberules/internal/rules/discovery"
	"github.com/kuberules/kuberules/internal/rules/events"
	"github.com/kuberules/kuberules/internal/rules/flowcontrol"
	"github.com/kuberules/kuberules/internal/rules/networking"
	"github.com/kuberules/kuberules/internal/rules/node"
	"github.com/kuberules/kuberules/internal/rules/policy"
	"github.com/kuberules/kuberules/internal/rules/rbac"
	"github.com/kuberules/kuberules/internal/rules/scheduling"
	"github.com/kuberules/kuberules/internal/rules/storage"
	"github.com/kuberules/kuberules/statefulset"
)

const (
	flowControlV1 = "flowcontrol.apiserver.k8s.io/v1"
	networkingV1  = "networking.k8s.io/v1"
	storageV1     = "storage.k8s.io/v1"
	rbacV1        = "rbac.authorization.k8s.io/v1"
)

// table returns the built-in entries. Where a kind has one for each of two versions, the
// one to recommend comes first.
func table() []*Kind {
	return []*Kind{
		NewTyped("v1", "Endpoints", "endpoints", core.Endpoints(), Core|CreatedByUpdate).
			withAPIType(newAPIType(endpoints.FromAPI, (*endpoints.Endpoints).ToAPI, "")),
		NewTyped("apps/v1", "StatefulSet", "statefulsets", apps.StatefulSet(), Core).
			withAPIType(newAPIType(statefulset.FromAPI, (*statefulset.StatefulSet).ToAPI, "")),
		NewTyped(flowControlV1, "FlowSchema", "flowschemas", flowcontrol.FlowSchema(), Core).
			withAPIType(newAPIType(flowschema.FromAPI, (*flowschema.FlowSchema).ToAPI, "")).
			withAPIType(newAPIType(flowschema.FromAPIV1beta2, (*flowschema.FlowSchema).ToAPIV1beta2, flowschema.V1beta2)).
			ServedIn(flowcontrol.Serving, flowschema.V1beta3, flowschema.V1beta2, flowschema.V1beta1),

		NewTyped("v1", "Service", "services", core.Service(), CreatedByUpdate),
		NewTyped("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", discovery.EndpointSlice(), 0),
		NewTyped("v1", "Pod", "pods", core.Pod(), 0).
			keptByStatus("metadata.deletionTimestamp", "metadata.ownerReferences"),
		NewTyped("v1", "PersistentVolumeClaim", "persistentvolumeclaims", core.Claim(), 0),
		NewTyped(flowControlV1, "PriorityLevelConfiguration", "prioritylevelconfigurations", flowcontrol.PriorityLevel(), 0),

		NewTyped("apps/v1", "Deployment", "deployments", apps.Deployment(), 0).
			keptByStatus("metadata.labels"),
		NewTyped("apps/v1", "ReplicaSet", "replicasets", apps.ReplicaSet(), 0),
		NewTyped("apps/v1", "DaemonSet", "daemonsets", apps.DaemonSet(), 0),
		NewTyped("batch/v1", "Job", "jobs", batch.Job(), OrphansByDefault),
		NewTyped("batch/v1", "CronJob", "cronjobs", batch.CronJob(), 0),

		NewTyped("v1", "ConfigMap", "configmaps", core.ConfigMap(), 0),
		NewTyped("v1", "Secret", "secrets", core.Secret(), 0),
		NewTyped("v1", "ServiceAccount", "serviceaccounts", core.ServiceAccount(), 0),
		NewTyped("v1", "Namespace", "namespaces", core.Namespace(), 0),
		NewTyped(rbacV1, "Role", "roles", rbac.Role(), CreatedByUpdate),
		NewTyped(rbacV1, "ClusterRole", "clusterroles", rbac.ClusterRole(), CreatedByUpdate),
		NewTyped(rbacV1, "RoleBinding", "rolebindings", rbac.RoleBinding(), CreatedByUpdate),
		NewTyped(rbacV1, "ClusterRoleBinding", "clusterrolebindings", rbac.ClusterRoleBinding(), CreatedByUpdate),
		NewTyped("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", policy.DisruptionBudget(), NeedsResourceVersion),
		NewTyped(networkingV1, "NetworkPolicy", "networkpolicies", networking.NetworkPolicy(), 0),
		NewTyped(networkingV1, "Ingress", "ingresses", networking.Ingress(), 0),
		NewTyped("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscaling.Autoscaler(), 0).
			convertedBy(conversion(autoscaling.ToV1)),
		NewTyped("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscaling.AutoscalerV1(), 0).
			convertedBy(conversion(autoscaling.ToV2)),

		NewTyped("v1", "PersistentVolume", "persistentvolumes", core.PersistentVolume(), 0),
		NewTyped(storageV1, "StorageClass", "storageclasses", storage.Class(), 0),
		NewTyped(storageV1, "CSIDriver", "csidrivers", storage.Driver(), NeedsResourceVersion),
		NewTyped(storageV1, "VolumeAttributesClass", "volumeattributesclasses", storage.AttributesClass(), 0).
			ServedIn(func(string) feature.Feature { return feature.AttributesClassV1 }),
		NewTyped("v1", "LimitRange", "limitranges", core.LimitRange(), CreatedByUpdate),
		NewTyped("v1", "ResourceQuota", "resourcequotas", core.ResourceQuota(), 0),
		NewTyped("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", scheduling.PriorityClass(), 0),
		NewTyped("node.k8s.io/v1", "RuntimeClass", "runtimeclasses", node.RuntimeClass(), CreatedByUpdate|NeedsResourceVersion),
		NewTyped(networkingV1, "IngressClass", "ingressclasses", networking.IngressClass(), 0),
		NewTyped("coordination.k8s.io/v1", "Lease", "leases", coordination.Lease(), CreatedByUpdate|NeedsResourceVersion),
		NewTyped("v1", "Event", "events", events.CoreEvent(), CreatedByUpdate).
			convertedBy(conversion(func(_ *feature.Set, e *corev1.Event) *eventsv1.Event { return events.FromCore(e) })),
		NewTyped("events.k8s.io/v1", "Event", "events", events.Event(), CreatedByUpdate).
			convertedBy(conversion(func(_ *feature.Set, e *eventsv1.Event) *corev1.Event { return events.ToCore(e) })),
		NewTyped("v1", "Node", "nodes", core.Node(), 0),
		NewTyped("apps/v1", "ControllerRevision", "controllerrevisions", apps.ControllerRevision(), 0),
		NewTyped("v1", "PodTemplate", "podtemplates", core.PodTemplate(), 0),
		NewTyped("v1", "ReplicationController", "replicationcontrollers", apps.ReplicationController(), OrphansByDefault),
	}
}
