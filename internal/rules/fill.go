package rules

// Fill sets a field that has its zero value.
func Fill[T comparable](field *T, value T) {
	var zero T
	if *field == zero {
		*field = value
	}
}

// FillPointer sets a field that is nil.
func FillPointer[T any](field **T, value T) {
	if *field == nil {
		*field = new(T)
		**field = value
	}
}
