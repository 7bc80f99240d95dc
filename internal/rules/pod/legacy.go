package pod

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// legacy is a set of faults that an earlier or differently configured server lets in.
// An update may keep, or repeat, each kind that the old template has.
type legacy uint32

const (
	badDeletionCost legacy = 1 << iota
	badNodeAffinityValue
	badPodAffinityValue
	badSpreadSelector
	comparingToleration
	devicesInUserNamespace
	hostNamespaceSysctl
	hostNetworkInUserNamespace
	imageWithoutReference
	indivisibleHugePages
	initResizePolicy
	initResizeRestart
	otherSpreadKeys
	relaxedDNSSearch
	relaxedEnvName
	restartOfAll
	seLinuxMountOption
	tokenOutsideVolume
	zeroSleep
)

// OldReview records the faults of the old template, which an update may keep.
type OldReview struct {
	// Broken is set if the old template has a fault that no update may keep.
	Broken bool

	exists bool
	kept   legacy
	// relaxedNames are the old template's names of variables that need the gate.
	relaxedNames sets.Set[string]
	// open is the cluster, with those gates on too whose fields the old template has.
	open feature.Set
}

// ReviewOld checks the old template at p, once, and notes its legacy faults instead of
// reporting them. For a new object, old is nil.
func ReviewOld(c *report.Collector, p *report.Path, host Host, old *corev1.PodTemplateSpec) OldReview {
	oldReview := OldReview{exists: old != nil, open: withGatesInUse(c.Features, old)}
	if old == nil {
		return oldReview
	}
	faults := report.Collector{Features: c.Features, Newer: c.OldNewer}
	k := newChecker(&faults, host, old, oldReview)
	k.reviewing = true
	k.template(p, host, old)
	k.oldReview.Broken = len(faults.Errors) > 0
	return k.oldReview
}

// refuses reports whether a fault that the template has is an error. While the old template is reviewed, it records the fault.
func (k *checker) refuses(fault legacy) bool {
	if k.reviewing {
		k.oldReview.kept |= fault
	}
	return !k.keeps(fault)
}

// keeps reports whether the old template has the fault. Unlike refuses, it records nothing.
func (k *checker) keeps(fault legacy) bool { return k.oldReview.kept&fault != 0 }

// allows reports whether the template may have a value that needs a gate: the gate is on,
// or the release knows it and the old template has such a value.
func (k *checker) allows(gate feature.Feature, value legacy) bool {
	return k.On(gate) || (k.Features.Knows(gate) && !k.refuses(value))
}

// ratchet takes back the errors from the index before on, if the old template has this fault too.
func (k *checker) ratchet(fault legacy, before int) {
	if len(k.Errors) > before && !k.refuses(fault) {
		k.Errors = k.Errors[:before]
	}
}
