// Package options holds the settings that validation and admission share.
package options

// Set is the sum of a call's options. Its zero value is the default.
type Set struct {
	Namespace         string
	Silenced          []string
	Strict            bool
	ObjectPaths       bool
	MaxUnavailableOff bool
}

// Apply returns the sum of opts, and passes over nil ones.
func Apply[Option ~func(*Set)](opts []Option) Set {
	if len(opts) == 0 {
		return Set{} // the set below is allocated
	}
	var set Set
	for _, opt := range opts {
		if opt != nil {
			opt(&set)
		}
	}
	return set
}
