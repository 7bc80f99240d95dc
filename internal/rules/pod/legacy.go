package pod

// Legacy is a set of faults that an earlier or differently configured server let
// in. An update may keep, or repeat, each kind that the old template has.
type Legacy uint

const (
	badDeletionCost Legacy = 1 << iota
	badNodeAffinityValue
	badPodAffinityValue
	badSpreadSelector
	devicesInUserNamespace
	hostNamespaceSysctl
	indivisibleHugePages
	seLinuxMountOption
	tokenOutsideVolume
)

// refuses notes that the template has the fault, and says whether to report it.
func (k *Checker) refuses(fault Legacy) bool {
	k.Seen |= fault
	return k.Forgiven&fault == 0
}

// legacy treats the errors that were added since there were before as the fault.
func (k *Checker) legacy(fault Legacy, before int) {
	if len(k.Errors) > before && !k.refuses(fault) {
		k.Errors = k.Errors[:before]
	}
}
