package core

import (
	"cmp"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/claim"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/rules/pod"
	"github.com/kuberules/kuberules/internal/value/quantity"
)

// PersistentVolume returns the rules of that kind.
func PersistentVolume() rules.Kind[*corev1.PersistentVolume] {
	return rules.Kind[*corev1.PersistentVolume]{
		Meta: meta.Kind{}.Always,
		Write: rules.Write[*corev1.PersistentVolume]{
			Default:  defaultVolume,
			Prepare:  prepareVolume,
			Validate: validateVolume,
			Warn:     warnVolume,
		},
		Storage: rules.Storage[*corev1.PersistentVolume]{Identify: identifyVolume},
		Diff:    rules.Diff[*corev1.PersistentVolume]{Inherit: inheritVolume},
		Status: &rules.Status[*corev1.PersistentVolume]{
			Copy:    func(to, from *corev1.PersistentVolume) { to.Status = from.Status },
			Meta:    meta.Kind{FixedName: true}.Always,
			Prepare: prepareVolumeStatus,
		},
	}
}

func defaultVolume(_ *feature.Set, pv *corev1.PersistentVolume) {
	rules.Fill(&pv.Spec.PersistentVolumeReclaimPolicy, corev1.PersistentVolumeReclaimRetain)
	rules.FillPointer(&pv.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
	rules.Round(pv.Spec.Capacity)
	pod.DefaultPersistentSource(&pv.Spec.PersistentVolumeSource)
	rules.Fill(&pv.Status.Phase, corev1.VolumePending)
}

func prepareVolume(c *report.Collector, pv, old *corev1.PersistentVolume) {
	var oldClass *string
	if old != nil {
		oldClass = old.Spec.VolumeAttributesClassName
	}
	rules.DropDisabled(c, report.Root("spec").Child("volumeAttributesClassName"), feature.VolumeAttributesClass, &pv.Spec.VolumeAttributesClassName, oldClass)
	rules.Fill(&pv.Status.Phase, corev1.VolumePending)
}

// prepareVolumeStatus leaves lastPhaseTransitionTime nil where the server reads its clock.
func prepareVolumeStatus(_ *report.Collector, pv, old *corev1.PersistentVolume) {
	switch at, was := &pv.Status.LastPhaseTransitionTime, old.Status.LastPhaseTransitionTime; {
	case pv.Status.Phase == old.Status.Phase:
		*at = cmp.Or(*at, was)
	case (*at).Equal(was):
		*at = nil
	}
}

func identifyVolume(pv *corev1.PersistentVolume) {
	rules.FillPointer(&pv.Status.LastPhaseTransitionTime, pv.CreationTimestamp)
}

func validateVolume(c *report.Collector, pv, old *corev1.PersistentVolume) {
	p, spec := report.Root("spec"), &pv.Spec
	claim.AccessModes(c, p.Child("accessModes"), spec.AccessModes)
	volumeCapacity(c, p.Child("capacity"), spec.Capacity)
	reclaimPolicy(c, p.Child("persistentVolumeReclaimPolicy"), spec)
	report.OneOf(c, p.Child("volumeMode"), *spec.VolumeMode, corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock)
	if spec.StorageClassName != "" {
		c.DNSSubdomain(p.Child("storageClassName"), spec.StorageClassName)
	}
	volumeAttributesClass(c, p, spec)

	switch affinity := spec.NodeAffinity; {
	case affinity == nil:
	case affinity.Required == nil:
		c.Required(p.Child("nodeAffinity").Child("required"), "say which nodes can reach the volume, or remove nodeAffinity")
	default:
		pod.NodeSelector(c, p.Child("nodeAffinity").Child("required"), affinity.Required, requiredNodes(old))
	}
	if pod.PersistentSource(c, p, meta.Name(&pv.ObjectMeta), &spec.PersistentVolumeSource) == "local" && spec.NodeAffinity == nil {
		c.Required(p.Child("nodeAffinity"), "a local volume is on one node: say which")
	}

	if _, annotated := pv.Annotations[corev1.MountOptionAnnotation]; annotated && !takesMountOptions(&spec.PersistentVolumeSource) {
		c.Forbidden(report.Root("metadata").Child("annotations").OddKey(report.DottedKey, corev1.MountOptionAnnotation),
			"this source takes no mount options by annotation: remove it")
	}
	if old != nil {
		validateVolumeUpdate(c, spec, &old.Spec)
	}
}

// requiredNodes takes a nil pv.
func requiredNodes(pv *corev1.PersistentVolume) *corev1.NodeSelector {
	if pv == nil || pv.Spec.NodeAffinity == nil {
		return nil
	}
	return pv.Spec.NodeAffinity.Required
}

func volumeCapacity(c *report.Collector, p *report.Path, capacity corev1.ResourceList) {
	if len(capacity) == 0 {
		c.Required(p, `give the size of the volume, as in "storage: 10Gi"`)
	}
	if _, ok := capacity[corev1.ResourceStorage]; !ok || len(capacity) > 1 {
		c.Unsupported(p, field.OmitValueType{}, `a volume has one capacity: give "storage", and nothing else`)
	}
	for name, amount := range rules.Sorted(capacity) {
		if size, ok := rules.Amount(c, p.Key(string(name)), amount); ok && size.Sign() <= 0 {
			c.Invalid(p.Key(string(name)), quantity.Text(size), "use a size above 0")
		}
	}
}

func reclaimPolicy(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeSpec) {
	policy := spec.PersistentVolumeReclaimPolicy
	report.OneOf(c, p, policy, corev1.PersistentVolumeReclaimRetain, corev1.PersistentVolumeReclaimDelete, corev1.PersistentVolumeReclaimRecycle)
	if policy == corev1.PersistentVolumeReclaimRecycle && spec.HostPath != nil && path.Clean(spec.HostPath.Path) == "/" {
		c.Forbidden(p, `recycling would erase the node's root directory: use "Retain", or another path`)
	}
}

func volumeAttributesClass(c *report.Collector, p *report.Path, spec *corev1.PersistentVolumeSpec) {
	class := spec.VolumeAttributesClassName
	if class == nil {
		return
	}
	c.RequiredDNSSubdomain(p.Child("volumeAttributesClassName"), *class, "the name of a class, or remove the field")
	if spec.CSI == nil {
		c.Required(p.Child("csi"), "only a CSI driver applies an attributes class: use one, or remove volumeAttributesClassName")
	}
}

func takesMountOptions(s *corev1.PersistentVolumeSource) bool {
	return s.AWSElasticBlockStore != nil || s.AzureDisk != nil || s.AzureFile != nil || s.CephFS != nil || s.Cinder != nil ||
		s.GCEPersistentDisk != nil || s.Glusterfs != nil || s.ISCSI != nil || s.NFS != nil || s.PhotonPersistentDisk != nil ||
		s.Quobyte != nil || s.RBD != nil || s.VsphereVolume != nil
}

func warnVolume(c *report.Collector, pv, _ *corev1.PersistentVolume) {
	p := report.Root("spec")
	warnAnnotation := func(key, replacement string) {
		if _, annotated := pv.Annotations[key]; annotated {
			c.Warn(report.DeprecatedAnnotation, report.Root("metadata").Child("annotations").Key(key), "this annotation is obsolete: use the field %s", replacement)
		}
	}
	warnAnnotation(corev1.BetaStorageClassAnnotation, "spec.storageClassName")
	warnAnnotation(corev1.MountOptionAnnotation, "spec.mountOptions")
	if pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRecycle {
		c.Warn(report.DeprecatedValue, p.Child("persistentVolumeReclaimPolicy"), `"Recycle" is obsolete: let a StorageClass provision a new volume for each claim`)
	}
	pod.WarnNodeSelector(c, p.Child("nodeAffinity").Child("required"), requiredNodes(pv))
	pod.WarnPersistentSource(c, p, &pv.Spec.PersistentVolumeSource)
}

// inheritVolume takes over the binding, and the marks of the controllers that bind and protect the volume.
func inheritVolume(desired, live *corev1.PersistentVolume) {
	switch ref, bound := desired.Spec.ClaimRef, live.Spec.ClaimRef; {
	case bound == nil:
	case ref == nil, ref.UID == "" && ref.Namespace == bound.Namespace && ref.Name == bound.Name:
		desired.Spec.ClaimRef = bound.DeepCopy()
	}
	meta.Inherit(&desired.Annotations, live.Annotations, "pv.kubernetes.io/bound-by-controller", "pv.kubernetes.io/migrated-to")
	meta.InheritFinalizer(&desired.Finalizers, live.Finalizers, "kubernetes.io/pv-protection")
}
