// Package substitute fills in variables such as ${DOMAIN}, as Flux does after it has built a kustomization.
package substitute

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const name = `[_[:alpha:]][_[:alnum:]]*`

var (
	validName = regexp.MustCompile(`^` + name + `$`)
	// An expression is escaped if it begins with two dollars. Its default may hold other expressions.
	expression = regexp.MustCompile(`\$\$?\{(` + name + `)((?:[^{}]|\{[^{}]*\})*)\}`)

	defaultValue = regexp.MustCompile(`(?s)^(?::=|:-|=)(.*)$`)
	substring    = regexp.MustCompile(`^:(\d{1,9})(?::(\d{1,9}))?$`)
	replacement  = regexp.MustCompile(`^/(/?)([^/#%][^/]*)/(.*)$`)
)

// IsName reports whether a variable can have the name.
func IsName(text string) bool { return validName.MatchString(text) }

// Names returns the variables in text that are not escaped.
func Names(text string) (names []string) {
	if !strings.Contains(text, "${") {
		return nil
	}
	for _, match := range expression.FindAllStringSubmatch(text, -1) {
		if !strings.HasPrefix(match[0], "$$") {
			names = append(names, match[1])
		}
	}
	return names
}

// SameExpressions reports whether two texts have the same expressions in the same order, or both have none.
func SameExpressions(a, b string) bool {
	return slices.Equal(expression.FindAllString(a, -1), expression.FindAllString(b, -1))
}

// Expand returns text with its expressions replaced. One stays as it is if its variable
// has neither a value nor a default, or if its operator is none of
// ${a:=default}, ${a:-default}, ${a=default}, ${a:position:length}, ${a/old/new} and ${a//old/new}.
func Expand(text string, values map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		match := expression.FindStringSubmatch(written)
		value, given := values[match[1]]
		if fallback := defaultValue.FindStringSubmatch(match[2]); fallback != nil {
			if value == "" {
				return Expand(fallback[1], values)
			}
			return value
		}
		if result, known := apply(match[2], value); given && known {
			return result
		}
		return written
	})
}

func apply(operator, value string) (result string, known bool) {
	if match := substring.FindStringSubmatch(operator); match != nil {
		start, _ := strconv.Atoi(match[1]) // it is a few digits
		value = value[min(start, len(value)):]
		if length, err := strconv.Atoi(match[2]); err == nil {
			value = value[:min(length, len(value))]
		}
		return value, true
	}
	if match := replacement.FindStringSubmatch(operator); match != nil {
		if match[1] != "" {
			return strings.ReplaceAll(value, match[2], match[3]), true
		}
		return strings.Replace(value, match[2], match[3], 1), true
	}
	return value, operator == ""
}
