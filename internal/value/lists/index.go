package lists

// Index finds the elements of a list by a key. It searches a short list, and makes a map of a
// long one on first use, so that a lookup for each element of another list takes linear time.
// Nil and the zero value are empty. The list must not change meanwhile.
type Index[T any] struct {
	list  []T
	key   func(*T) string
	byKey map[string]*T
}

// IndexBy returns the index of list.
func IndexBy[T any](list []T, key func(*T) string) Index[T] { return Index[T]{list: list, key: key} }

// IndexOf returns the index of some strings.
func IndexOf(list []string) Index[string] { return Index[string]{list: list, key: itself} }

func itself(s *string) string { return *s }

// Find returns the first element that has key, or nil.
func (x *Index[T]) Find(key string) *T {
	const longestSearched = 16
	if x == nil {
		return nil
	}
	if len(x.list) <= longestSearched {
		for i := range x.list {
			if x.key(&x.list[i]) == key {
				return &x.list[i]
			}
		}
		return nil
	}
	if x.byKey == nil {
		x.byKey = make(map[string]*T, len(x.list))
		for i := len(x.list) - 1; i >= 0; i-- {
			x.byKey[x.key(&x.list[i])] = &x.list[i]
		}
	}
	return x.byKey[key]
}
