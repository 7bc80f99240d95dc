package decode

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrNoKind is the cause for a value that is not a Kubernetes object at all.
var ErrNoKind = errors.New("not a Kubernetes object")

// Error says where and why decoding failed.
type Error struct {
	// Field is a path as field.Path prints it, or empty for the whole object.
	Field string
	// Offset counts the bytes up to and including a syntax error. It is 0 for
	// any other error.
	Offset int
	Err    error
}

func (e *Error) Error() string { return Describe(e.Field, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Describe returns "field: cause". A path holds the user's map keys, so it is
// quoted if it has characters that would not print as themselves.
func Describe(field string, cause error) string {
	if field == "" {
		return fmt.Sprint(cause)
	}
	if quoted := strconv.Quote(field); len(quoted) != len(field)+len(`""`) {
		field = quoted
	}
	return fmt.Sprintf("%s: %v", field, cause)
}

// Quote quotes a user's text for a message, cut short if it is long.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(text[:longest], "")) + "..."
	}
	return strconv.Quote(text)
}

// Unrendered returns the error for a placeholder that starts text.
func Unrendered(text string) error {
	return fmt.Errorf("%s is an unrendered template: render the file first (helm template, envsubst)", Quote(text))
}

// isPlaceholder reports whether text, which is wrong where it stands, was meant
// to be replaced by Helm, Jinja, ERB, envsubst or make.
func isPlaceholder(text string) bool {
	for _, opening := range []string{"{{", "{%", "<%", "${", "$("} {
		if strings.Contains(text, opening) {
			return true
		}
	}
	return strings.HasPrefix(text, "$")
}
