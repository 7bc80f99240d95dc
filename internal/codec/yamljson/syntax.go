package yamljson

import (
	"bytes"
	"errors"
	"sort"
	"strconv"
	"strings"

	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/codec/place"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

const whitespace = " \t\r\n"

// syntaxError gives the place and the cause of the parser's error.
func syntaxError(t *place.Text, err error) *place.Error {
	text := t.Bytes
	reported, cause := cutLine(err)
	start := 0
	// A // comment above JSON passes for text, and the parser stumbles only later.
	if !bytes.HasPrefix(text, []byte("//")) {
		start = faultyLine(text, reported)
	}
	if at := templateNear(text, start); at >= 0 {
		return &place.Error{Position: t.At(at), Err: decode.Unrendered(string(lineAt(text, at)))}
	}
	if meantAsJSON(text) {
		err := kjson.UnmarshalCaseSensitivePreserveInts(bytes.TrimRight(text, whitespace), new(struct{}))
		if is, offset := kjson.SyntaxErrorOffset(err); is {
			return &place.Error{Position: t.At(max(int(offset)-1, 0)), Err: decode.InvalidJSON(err)}
		}
	}

	content := bytes.TrimLeft(text[start:], " ")
	at := t.At(len(text) - len(content))
	if name, is := strings.CutPrefix(cause, "unknown anchor '"); is {
		// What follows the asterisk may be the rest of a password.
		name = strings.TrimSuffix(name, "' referenced")
		return &place.Error{Position: at, Err: decode.Revealing("invalid YAML: unknown anchor '"+report.ShortValue(name)+"' referenced",
			"invalid YAML: a value begins with *, and names no anchor: put it in quotes")}
	}
	cause += advice(cause, string(lineAt(text, previousLine(text, start))), string(lineAt(text, start)))
	return &place.Error{Position: at, Err: errors.New("invalid YAML: " + cause)}
}

// advice names the usual reasons for an error in line, which follows previous.
// Neither is quoted: it may belong to a Secret.
func advice(cause, previous, line string) string {
	prose := strings.Count(line, " ") > 1 && line[0] > ' ' && !strings.ContainsAny(line, ":{[")
	line = strings.TrimLeft(line, " ")
	switch {
	case strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") || strings.Contains(cause, "Unicode character"):
		return ": save the file as UTF-8 text"
	case strings.HasPrefix(line, "\t"):
		return ": indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return ": remove the Markdown fence"
	case strings.HasPrefix(line, "//") || strings.HasPrefix(previous, "//"):
		return ": comments begin with #, not //"
	case strings.Contains(previous+line, "\u00a0"):
		return ": replace the no-break space (U+00A0) in this line or the one before"
	case strings.Contains(cause, "<document start>") && strings.HasPrefix(line, "{"):
		return ": put a line --- before this object, or kubectl silently ignores it"
	case prose && strings.Contains(cause, "expected ':'"):
		return ": remove text that is no part of the manifest, such as Helm's NOTES"
	}
	return ""
}

// cutLine takes "yaml: line 3: cause" apart, since the parser's errors have no
// type. The line is 1 if none is named.
func cutLine(err error) (line int, cause string) {
	cause = strings.TrimPrefix(err.Error(), "yaml: ")
	if place, rest, found := strings.Cut(cause, ": "); found {
		if line, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			return line, rest
		}
	}
	return 1, cause
}

// faultyLine returns the offset of the line at which text stops being YAML. The
// parser names the start of the enclosing block, which may be pages away, or no
// line at all. So the shortest prefix that fails in the same way is searched
// for, unless text is too long to be parsed a dozen times.
func faultyLine(text []byte, reported int) int {
	const longest = 256 << 10
	var starts []int
	offset := 0
	for line := range bytes.Lines(text) {
		if len(text) > longest && len(starts) == reported {
			break
		}
		starts = append(starts, offset)
		offset += len(line)
	}
	if len(text) > longest {
		return starts[len(starts)-1]
	}
	// The parser words an error differently if its block begins on the first line.
	padded := append([]byte("\n"), text...)
	_, whole := parseYAML(padded)
	return starts[sort.Search(len(starts)-1, func(i int) bool {
		_, err := parseYAML(padded[:1+starts[i+1]])
		return err != nil && whole != nil && err.Error() == whole.Error()
	})]
}

// templateNear returns the offset of a template's action in the line that begins
// at start, or at the head of the previous line; or else -1.
func templateNear(text []byte, start int) int {
	previous, line := previousLine(text, start), lineAt(text, start)
	for _, opening := range [][]byte{[]byte("{{"), []byte("{%"), []byte("<%")} {
		if bytes.HasPrefix(text[previous:], opening) {
			return previous
		}
		if i := bytes.Index(line, opening); i >= 0 {
			return start + i
		}
	}
	return -1
}

// previousLine returns the offset of the content of the last line before start
// that has any.
func previousLine(text []byte, start int) int {
	earlier := bytes.TrimRight(text[:start], whitespace)
	return len(earlier) - len(bytes.TrimLeft(earlier[bytes.LastIndexByte(earlier, '\n')+1:], whitespace))
}

// lineAt returns text from offset to the end of the line.
func lineAt(text []byte, offset int) []byte {
	line, _, _ := bytes.Cut(text[offset:], []byte("\n"))
	return bytes.TrimRight(line, whitespace)
}

// meantAsJSON reports whether text begins with a brace and a key in double quotes.
func meantAsJSON(text []byte) bool {
	for range rawjson.Of(text).Members() {
		return true
	}
	return false
}
