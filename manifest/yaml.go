package manifest

import (
	"bytes"
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	kjson "sigs.k8s.io/json"

	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/decode/rawjson"
)

// yamlSources yields what c holds, and returns false once yield has.
func yamlSources(c chunk, yield func(*source, error) bool) bool {
	if tooDense(c.text) {
		return yield(nil, &Error{Position: c.start, Err: errTooDense})
	}
	roots, err := parseYAML(c.text)
	if err != nil {
		return yield(nil, syntaxError(c, err))
	}
	for _, root := range roots {
		empty := root.Kind == yaml.ScalarNode && root.Tag == "!!null"
		if !empty && !yield(convert(root, c.start)) {
			return false
		}
	}
	return true
}

// parseYAML returns the root of each document in text. There are several only
// if lines end in a way that split does not look for, such as a lone CR.
func parseYAML(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content...)
	}
}

// syntaxError gives the place and the cause of the parser's error.
func syntaxError(c chunk, err error) *Error {
	reported, cause := cutLine(err)
	start := faultyLine(c.text, reported)
	if at := templateNear(c.text, start); at >= 0 {
		return &Error{Position: c.start.after(c.text[:at]), Err: decode.Unrendered(string(lineAt(c.text, at)))}
	}
	if meantAsJSON(c.text) {
		err := kjson.UnmarshalCaseSensitivePreserveInts(bytes.TrimRight(c.text, whitespace), new(struct{}))
		if is, offset := kjson.SyntaxErrorOffset(err); is {
			return &Error{Position: c.start.after(c.text[:max(offset-1, 0)]), Err: errors.New("invalid JSON: " + err.Error())}
		}
	}

	content := bytes.TrimLeft(c.text[start:], " ")
	switch {
	case strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") || strings.Contains(cause, "Unicode character"):
		cause += ": save the file as UTF-8 text"
	case bytes.HasPrefix(content, []byte("\t")):
		cause += ": indent with spaces, not tabs"
	}
	return &Error{Position: c.start.after(c.text[:len(c.text)-len(content)]), Err: errors.New("invalid YAML: " + cause)}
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
// at start, or at the head of the last line with content before it; or else -1.
func templateNear(text []byte, start int) int {
	earlier := bytes.TrimRight(text[:start], whitespace)
	previous := bytes.TrimLeft(earlier[bytes.LastIndexByte(earlier, '\n')+1:], whitespace)
	line := lineAt(text, start)
	for _, opening := range [][]byte{[]byte("{{"), []byte("{%"), []byte("<%")} {
		if bytes.HasPrefix(previous, opening) {
			return len(earlier) - len(previous)
		}
		if i := bytes.Index(line, opening); i >= 0 {
			return start + i
		}
	}
	return -1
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
