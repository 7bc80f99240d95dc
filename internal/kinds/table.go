package kinds

import (
	"sync"

	"github.com/kuberules/kuberules/endpoints"
	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/rules/apps"
	"github.com/kuberules/kuberules/internal/rules/autoscaling"
	"github.com/kuberules/kuberules/internal/rules/batch"
	"github.com/kuberules/kuberules/internal/rules/core"
	"github.com/kuberules/kuberules/internal/rules/discovery"
	"github.com/kuberules/kuberules/internal/rules/flowcontrol"
	"github.com/kuberules/kuberules/internal/rules/networking"
	"github.com/kuberules/kuberules/internal/rules/policy"
	"github.com/kuberules/kuberules/internal/rules/rbac"
	"github.com/kuberules/kuberules/statefulset"
)

const (
	flowControlV1 = "flowcontrol.apiserver.k8s.io/v1"
	networkingV1  = "networking.k8s.io/v1"
	rbacV1        = "rbac.authorization.k8s.io/v1"
)

// All returns the table, which callers must not change. Where a kind has an entry
// for each of two versions, the one to recommend comes first.
var All = sync.OnceValue(func() []*Kind {
	return []*Kind{
		entry("v1", "Endpoints", "endpoints", core.Endpoints(), Core|CreatedByUpdate).
			with(twin(endpoints.FromAPI, (*endpoints.Endpoints).ToAPI, "")),
		entry("apps/v1", "StatefulSet", "statefulsets", apps.StatefulSet(), Core|Scalable).
			with(twin(statefulset.FromAPI, (*statefulset.StatefulSet).ToAPI, "")),
		entry(flowControlV1, "FlowSchema", "flowschemas", flowcontrol.FlowSchema(), Core).
			with(twin(flowschema.FromAPI, (*flowschema.FlowSchema).ToAPI, "")).
			with(twin(flowschema.FromAPIV1beta2, (*flowschema.FlowSchema).ToAPIV1beta2, flowschema.V1beta2)).
			alsoIn(flowcontrol.Serving, flowschema.V1beta3, flowschema.V1beta2, flowschema.V1beta1),

		entry("v1", "Service", "services", core.Service(), CreatedByUpdate),
		entry("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", discovery.EndpointSlice(), 0),
		entry("v1", "Pod", "pods", core.Pod(), 0).
			keptByStatus("metadata.deletionTimestamp", "metadata.ownerReferences"),
		entry("v1", "PersistentVolumeClaim", "persistentvolumeclaims", core.Claim(), 0),
		entry(flowControlV1, "PriorityLevelConfiguration", "prioritylevelconfigurations", flowcontrol.PriorityLevel(), 0),

		entry("apps/v1", "Deployment", "deployments", apps.Deployment(), Scalable).
			keptByStatus("metadata.labels"),
		entry("apps/v1", "ReplicaSet", "replicasets", apps.ReplicaSet(), Scalable),
		entry("apps/v1", "DaemonSet", "daemonsets", apps.DaemonSet(), 0),
		entry("batch/v1", "Job", "jobs", batch.Job(), 0),
		entry("batch/v1", "CronJob", "cronjobs", batch.CronJob(), 0),

		entry("v1", "ConfigMap", "configmaps", core.ConfigMap(), 0),
		entry("v1", "Secret", "secrets", core.Secret(), 0),
		entry("v1", "ServiceAccount", "serviceaccounts", core.ServiceAccount(), 0),
		entry("v1", "Namespace", "namespaces", core.Namespace(), 0),
		entry(rbacV1, "Role", "roles", rbac.Role(), CreatedByUpdate),
		entry(rbacV1, "ClusterRole", "clusterroles", rbac.ClusterRole(), CreatedByUpdate),
		entry(rbacV1, "RoleBinding", "rolebindings", rbac.RoleBinding(), CreatedByUpdate),
		entry(rbacV1, "ClusterRoleBinding", "clusterrolebindings", rbac.ClusterRoleBinding(), CreatedByUpdate),
		entry("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", policy.DisruptionBudget(), NeedsResourceVersion),
		entry(networkingV1, "NetworkPolicy", "networkpolicies", networking.NetworkPolicy(), 0),
		entry(networkingV1, "Ingress", "ingresses", networking.Ingress(), 0),
		entry("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscaling.Autoscaler(), 0).
			convertedBy(conversion(autoscaling.ToV1)),
		entry("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers", autoscaling.AutoscalerV1(), 0).
			convertedBy(conversion(autoscaling.ToV2)),
	}
})
