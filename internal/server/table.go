package server

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/served"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/scheduling"
)

// storage is how a server treats the objects of one kind, beyond the rules of a write.
type storage struct {
	// sharedWith is the kind whose objects these are, under another name.
	sharedWith schema.GroupKind
	fields     selectableFields
	// subresources are those with handlers of their own.
	subresources map[string]handlers

	// deprecation is the warning for any request, in the clusters that have deprecatedIn.
	deprecation  string
	deprecatedIn feature.Feature

	// returnsDeleted means that a deletion answers with the object, and not with a Status.
	returnsDeleted bool
	// isPermanent reports whether an object cannot be deleted.
	isPermanent func(name string) bool
	// noDependents means that propagation policies are ignored.
	noDependents bool
	// orphanWarning is given for a deletion that names no propagation policy.
	orphanWarning string
	// setTimestamps fills in the times that the rules of the kind leave to a clock.
	setTimestamps func(obj rules.Object, now metav1.Time)
	// gracePeriod returns the object's own, and whether anything needs time to stop.
	gracePeriod func(rules.Object) (seconds int64, needed bool)
}

// tables holds what is looked up for each request. It never changes.
type tables struct {
	storage  map[schema.GroupKind]storage
	unstored map[schema.GroupVersionResource]func(*call) error
	// served has the rows of all releases for each resource or subresource.
	served map[schema.GroupVersionResource][]served.Resource
}

var sharedTables = sync.OnceValue(func() *tables { return &tables{storageTable(), unstoredResources(), servedTable()} })

func storageTable() map[schema.GroupKind]storage {
	const resourceGroup, storageGroup = "resource.k8s.io", "storage.k8s.io"
	proxy := map[string]handlers{"proxy": needsNode()}
	return map[schema.GroupKind]storage{
		{Kind: "Pod"}: {
			returnsDeleted: true,
			gracePeriod:    podGracePeriod,
			fields: fieldsAt("spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName", "status.phase", "status.podIP", "status.nominatedNodeName").
				with("spec.hostNetwork", "false").with("spec.host", "", "spec.nodeName").with("status.podIPs", "", "none"),
			subresources: map[string]handlers{
				"binding": {Create: (*call).bind}, "eviction": {Create: (*call).evict},
				"log": needsNode(), "exec": needsNode(), "attach": needsNode(), "portforward": needsNode(), "proxy": needsNode(),
			},
		},
		{Kind: "Namespace"}: {
			returnsDeleted: true, fields: fieldsAt("status.phase"),
		},
		{Kind: "ComponentStatus"}:               {deprecation: "v1 ComponentStatus is deprecated: ask /readyz"},
		{Kind: "Endpoints"}:                     {deprecation: "v1 Endpoints is deprecated: use EndpointSlice of discovery.k8s.io/v1", deprecatedIn: feature.EndpointsDeprecated},
		{Kind: "Event"}:                         {noDependents: true, fields: eventFields("involvedObject", "reportingComponent").with("source", "", "source.component", "reportingComponent")},
		{Kind: "Node"}:                          {fields: fieldsAt().with("spec.unschedulable", "false"), subresources: proxy},
		{Kind: "PersistentVolume"}:              {returnsDeleted: true, setTimestamps: setPhaseTime},
		{Kind: "PersistentVolumeClaim"}:         {returnsDeleted: true},
		{Kind: "PodTemplate"}:                   {returnsDeleted: true},
		{Kind: "ReplicationController"}:         {fields: fieldsAt().with("status.replicas", "0")},
		{Kind: "ResourceQuota"}:                 {returnsDeleted: true},
		{Kind: "Secret"}:                        {fields: fieldsAt("type")},
		{Kind: "Service"}:                       {returnsDeleted: true, fields: fieldsAt("spec.type", "spec.clusterIP"), subresources: proxy},
		{Kind: "ServiceAccount"}:                {returnsDeleted: true, subresources: map[string]handlers{"token": {Create: (*call).issueToken}}},
		{Group: "events.k8s.io", Kind: "Event"}: {sharedWith: schema.GroupKind{Kind: "Event"}, noDependents: true, fields: eventFields("regarding", "reportingController")},
		{Group: "batch", Kind: "Job"}: {
			fields:        fieldsAt().with("status.successful", "0", "status.succeeded"),
			orphanWarning: "the pods of a Job stay when it is deleted: set propagationPolicy to Background to delete them too, or to Orphan to keep them without this warning",
		},
		{Group: "certificates.k8s.io", Kind: "CertificateSigningRequest"}: {fields: fieldsAt("spec.signerName")},
		{Group: "certificates.k8s.io", Kind: "ClusterTrustBundle"}:        {fields: fieldsAt("spec.signerName")},
		{Group: "certificates.k8s.io", Kind: "PodCertificateRequest"}:     {fields: fieldsAt("spec.signerName", "spec.podName", "spec.nodeName")},
		{Group: "scheduling.k8s.io", Kind: "PriorityClass"}:               {isPermanent: isSystemClass},
		{Group: resourceGroup, Kind: "DeviceClass"}:                       {returnsDeleted: true},
		{Group: resourceGroup, Kind: "ResourceClaim"}:                     {returnsDeleted: true},
		{Group: resourceGroup, Kind: "ResourceClaimTemplate"}:             {returnsDeleted: true},
		{Group: resourceGroup, Kind: "ResourceSlice"}:                     {returnsDeleted: true, fields: fieldsAt("spec.nodeName", "spec.driver")},
		{Group: storageGroup, Kind: "CSIDriver"}:                          {returnsDeleted: true},
		{Group: storageGroup, Kind: "CSINode"}:                            {returnsDeleted: true},
		{Group: storageGroup, Kind: "StorageClass"}:                       {returnsDeleted: true},
		{Group: storageGroup, Kind: "VolumeAttachment"}:                   {returnsDeleted: true},
		{Group: storageGroup, Kind: "VolumeAttributesClass"}:              {returnsDeleted: true},
	}
}

func setPhaseTime(obj rules.Object, now metav1.Time) {
	if volume, ok := obj.(*corev1.PersistentVolume); ok {
		rules.FillPointer(&volume.Status.LastPhaseTransitionTime, now)
	}
}

func isSystemClass(name string) bool {
	_, ok := scheduling.SystemValue(name)
	return ok
}

func eventFields(object, reporter string) selectableFields {
	all := fieldsAt("type", "reason", reporter)
	for _, name := range []string{"apiVersion", "kind", "namespace", "name", "uid", "resourceVersion", "fieldPath"} {
		all.with(object+"."+name, "")
	}
	return all
}

// unstoredResources returns the resources that can only be created, and are not kept.
func unstoredResources() map[schema.GroupVersionResource]func(*call) error {
	authentication, authorization := schema.GroupVersion{Group: "authentication.k8s.io", Version: "v1"}, schema.GroupVersion{Group: "authorization.k8s.io", Version: "v1"}
	return map[schema.GroupVersionResource]func(*call) error{
		{Version: "v1", Resource: "bindings"}:                   (*call).bind,
		authentication.WithResource("selfsubjectreviews"):       (*call).reviewSelf,
		authentication.WithResource("tokenreviews"):             (*call).reviewToken,
		authorization.WithResource("selfsubjectaccessreviews"):  (*call).reviewOwnAccess,
		authorization.WithResource("selfsubjectrulesreviews"):   (*call).reviewOwnRules,
		authorization.WithResource("subjectaccessreviews"):      (*call).reviewAccess,
		authorization.WithResource("localsubjectaccessreviews"): (*call).reviewLocalAccess,
	}
}
