package kinds

// The subresources that a kind's rules describe.
const (
	Status = "status"
	Scale  = "scale"
)

// Serves reports whether a subresource of the kind can be written. The empty one is the object itself.
func (k *Kind) Serves(subresource string) bool {
	switch subresource {
	case Status:
		return k.Rules.Status != nil
	case Scale:
		return k.Rules.Scale != nil
	}
	return subresource == "" || k.Rules.Parts[subresource] != nil
}
