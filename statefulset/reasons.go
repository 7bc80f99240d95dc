package statefulset

// The reasons for actions.
const (
	becauseMissing     = "the ordinal has no pod"
	becauseFinished    = "the pod has failed or succeeded, and must be made again"
	becauseSurplus     = "the ordinal is outside the set's range"
	becauseOutdated    = "the pod is not at the update revision"
	becauseOrphan      = "the pod fits the set, and has no controller"
	becauseMismatch    = "the pod's name or labels do not fit the set"
	becauseMislabelled = "the pod lacks the label with its name"
	becauseNoClaim     = "a claim of the pod does not exist"
	becauseMisowned    = "a claim of the pod has other owners than the retention policy asks for"
)

// The reasons for waiting.
const (
	waitForDeletion    = "the set is being deleted, so only its status is kept up"
	waitForTermination = "the pod is terminating"
	waitForRecreate    = "the pod is terminating, and under Recreate no pod is made until all outdated ones have gone"
	waitForLoop        = "the controller makes the pod at the old revision and deletes it again, without end: set updateStrategy.rollingUpdate.partition to 0"
	waitForAge         = "the pod has not been ready for minReadySeconds yet"
	waitForFinished    = "the pod has failed or succeeded, and blocks the scale-down until someone deletes it"
	waitForOutdated    = "the pod is not running and ready, and is of an old revision: if it never will be ready, delete it"
	waitForReadiness   = "the pod is not running and ready"
	waitForMisnamed    = "the pod's ordinal has a leading zero, and the controller cannot rename it: delete it"
	waitForVolume      = "the pod lacks the volume of a claim template, and a pod's volumes cannot change: delete it"
	waitForName        = "a pod of that name exists and is not the set's: delete it, or give it the set's labels and no other controller"
	waitForClaim       = "its claim %s is terminating: the controller waits until that has gone"
	waitForCollector   = "its claim %s belongs to an earlier pod of that name: the controller waits until that has gone"
)
