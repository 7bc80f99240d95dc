package report

// What the API server warns of in workloads and claims.
const (
	// NotAHostName is a name that pods' host names are made from, and that has a dot or more than 63 characters.
	NotAHostName Rule = "server/not-a-host-name"
	// ManyCompletions is an indexed Job so large that the list of its finished indexes may outgrow its status.
	ManyCompletions Rule = "server/many-completions"
	// ZoneInSchedule is a time zone inside a CronJob's schedule, which only a CronJob that had one may keep.
	ZoneInSchedule Rule = "server/zone-in-schedule"
)

// What is stored in workloads and claims, and then cannot work.
const (
	// EmptyStorageClass is storageClassName "" in a claim that names or selects no volume: none is provisioned for it.
	EmptyStorageClass Rule = "advice/empty-storage-class"
	// JobRefused is a CronJob whose template has labels or annotations for which the server refuses each of its Jobs.
	JobRefused Rule = "advice/job-refused"
	// NoEviction is a disruption budget that allows no eviction whatever the replicas, and so blocks the draining of nodes.
	NoEviction Rule = "advice/no-eviction"
)
