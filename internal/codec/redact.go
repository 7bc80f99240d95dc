package codec

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/value/names"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// Hidden stands in for what may be a Secret's value. It is not base64, so that a cluster
// refuses a printed Secret and keeps the real one.
const Hidden = "<hidden>"

// Redact returns the path and the message of a finding as they may be shown. A slip can
// turn a Secret's value into a key, or move it to any field. So if the document may be
// a Secret, keys that are unknown or invalid are hidden, and so is all that the message quotes of it.
func (s *Source) Redact(path, message string) (shownPath, shownMessage string) {
	if !s.MayBeSecret() {
		return path, message
	}
	shownPath = s.redactPath(path)
	if shownPath != path {
		message = strings.ReplaceAll(message, path, shownPath)
	}
	message = entryPath.ReplaceAllStringFunc(message, s.redactPath)
	return shownPath, quotation.ReplaceAllStringFunc(message, func(quoted string) string {
		text, err := strconv.Unquote(quoted)
		if err == nil && (s.isOwnWord(text) || !holdsText(s.root.value, text, maxSearchDepth)) {
			return quoted
		}
		return Hidden
	})
}

// RedactName returns a kind, a namespace or a name of the document as it may be shown.
func (s *Source) RedactName(name string) string {
	if name == "" || names.IsDNSSubdomain(strings.TrimSuffix(name, "-")) || !s.MayBeSecret() || s.isOwnWord(name) {
		return name
	}
	return Hidden
}

// redactError returns err without what it quotes, unless the text of the document may be shown.
func (s *Source) redactError(err *Error) *Error {
	if s.showsText() {
		return err
	}
	cause := decode.Withhold(err.Err)
	path, message := s.Redact(err.Field, cause.Error())
	if message != cause.Error() {
		cause = errors.New(message)
	}
	return &Error{Position: err.Position, Field: path, Err: cause}
}

var (
	quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?`)
	entryPath = regexp.MustCompile(`\b(data|stringData|metadata\.\w+)\[[^\]]*\]`)
)

// isOwnWord reports whether text is a word of Kubernetes, and so not a value: a built-in
// kind or its misspelling, a version, or a top-level field.
func (s *Source) isOwnWord(text string) bool {
	isMisspelt := isConfidential(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'z' })
	return text == Hidden || isMisspelt || decode.KnownPrefix(s.meantKind().Type, text) == text || slices.ContainsFunc(kinds.BuiltIn().All(), func(k *kinds.Kind) bool {
		return text == k.Kind || text == k.GroupVersion().String()
	})
}

// meantKind returns the built-in kind that the document names, or else Secret.
func (s *Source) meantKind() (meant *kinds.Kind) {
	for _, k := range kinds.BuiltIn().All() {
		if k.Kind == s.kind || meant == nil && len(k.Rules.Confidential) > 0 {
			meant = k
		}
	}
	return meant
}

func (s *Source) redactPath(path string) string {
	known := decode.KnownPrefix(s.meantKind().Type, path)
	rest := path[len(known):]
	switch {
	case rest == "" || path == "items" || s.showsKey(known, rest):
		return path
	case rest[0] == '[':
		return known + "[" + Hidden + "]"
	}
	return strings.TrimPrefix(known+"."+Hidden, ".")
}

// showsKey reports whether step, such as "[tls.key]", is a valid key of the map at parent.
// A key without a value is what a comma makes of the end of a value in flow style.
func (s *Source) showsKey(parent, step string) bool {
	key, inBrackets := strings.CutSuffix(step[1:], "]")
	valid := names.IsConfigKey(key)
	if !isConfidentialField(parent) {
		valid = (parent == "metadata.labels" || parent == "metadata.annotations") && names.IsQualifiedName(key)
	}
	value, written := s.lookUp(parent + step)
	if shorthand := s.meantKind().Rules.Shorthands[parent]; !written && shorthand != "" {
		value, written = s.lookUp(shorthand + step)
	}
	return valid && (written && value.Type() != rawjson.Null || !written && inBrackets)
}

const maxSearchDepth = 16

// holdsText reports whether a key or a string in value contains text. What lies deeper is taken to.
func holdsText(value rawjson.Value, text string, depth int) bool {
	if depth == 0 || strings.Contains(value.Text(), text) {
		return true
	}
	for key, member := range value.Members() {
		if strings.Contains(key.Text(), text) || holdsText(member, text, depth-1) {
			return true
		}
	}
	for _, element := range value.Elements() {
		if holdsText(element, text, depth-1) {
			return true
		}
	}
	return false
}
