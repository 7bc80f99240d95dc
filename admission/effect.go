package admission

// Effect classes a set of changes.
type Effect string

const (
	// NoChange means that there is nothing to write.
	NoChange Effect = "none"
	// InPlace means an update that replaces no pod, though a change of replicas or
	// ordinals may add and remove any number. A new template counts as this if OnDelete
	// or the partition holds it back from every pod that stays.
	InPlace Effect = "in place"
	// RollsPods means an update after which the controller replaces running pods.
	RollsPods Effect = "rolls the pods"
	// NeedsRecreation means that the server would refuse the update, because a
	// field differs that cannot change.
	NeedsRecreation Effect = "needs recreation"
)
