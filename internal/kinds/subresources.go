package kinds

import "github.com/kuberules/kuberules/internal/options"

// Serves reports whether a subresource of the kind can be written. The empty one is the object itself.
func (k *Kind) Serves(subresource string) bool {
	switch subresource {
	case options.Status:
		return k.Rules.Status != nil
	case options.Scale:
		return k.Is(Scalable)
	}
	return subresource == ""
}

func (k *Kind) keptByStatus(paths ...string) *Kind {
	k.KeptByStatus = paths
	return k
}
