package report

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable returns a path as it is, or quoted if one of the user's map keys in
// it has characters that would not print as themselves.
func Printable(path string) string {
	if !utf8.ValidString(path) || strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}
