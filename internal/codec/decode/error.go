package decode

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
)

// ErrNoKind is the cause for a value that is not a Kubernetes object at all.
var ErrNoKind = errors.New("not a Kubernetes object")

// Error says where and why decoding failed.
type Error struct {
	// Field is a path as field.Path prints it, or empty for the whole object.
	Field string
	Err   error
	// Further has the values of the wrong type that follow this one, up to [MaxFaults] in all.
	Further []*Error
}

func (e *Error) Error() string { return Describe(e.Field, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// and returns e with the faults of next added. Either may be nil.
func (e *Error) and(next *Error) *Error {
	if e == nil || next == nil {
		return cmp.Or(e, next)
	}
	e.Further = append(append(e.Further, &Error{Field: next.Field, Err: next.Err}), next.Further...)
	e.Further = e.Further[:min(len(e.Further), MaxFaults-1)]
	return e
}

// Describe returns "field: cause". A path holds the user's map keys, so it is cut if it
// is long, and quoted if it has characters that would not print as themselves.
func Describe(field string, cause error) string {
	if field == "" {
		return fmt.Sprint(cause)
	}
	return fmt.Sprintf("%s: %v", report.Printable(report.ShortValue(field)), cause)
}

// Quote quotes a user's text for a message, cut short if it is long.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(text[:longest], "")) + "..."
	}
	return strconv.Quote(text)
}

// revealing is an error that shows a value, and has a form that does not.
type revealing struct {
	shown    string
	withheld error
}

func (e *revealing) Error() string { return e.shown }

func (e *revealing) Unwrap() error { return e.withheld }

// Revealing returns an error that shows a value. Every such error is made here, so
// that [Withhold] can replace its text.
func Revealing(shown, withheld string) error { return &revealing{shown, errors.New(withheld)} }

// ValueError returns the error that a value, which it shows, is something.
func ValueError(value, is string) error { return Revealing(Quote(value)+" "+is, "a value "+is) }

// Withhold returns err without the value that it shows, if it shows one.
func Withhold(err error) error {
	var r *revealing
	if errors.As(err, &r) {
		return r.withheld
	}
	return err
}

// InvalidJSON returns the error for a syntax error of the JSON library, which may quote a character.
func InvalidJSON(err error) error {
	shown := "invalid JSON: " + err.Error()
	before, rest, _ := strings.Cut(shown, " '")
	_, after, _ := strings.Cut(rest, "' ")
	return Revealing(shown, strings.TrimSpace(before+" "+after))
}

// Unrendered returns the error for a placeholder that starts text.
func Unrendered(text string) error {
	return ValueError(text, "is an unrendered template: render the file first (helm template, envsubst)")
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
