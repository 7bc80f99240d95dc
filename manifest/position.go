package manifest

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kuberules/kuberules/internal/decode/rawjson"
)

// Position is a place in the whole input. Lines and columns start at 1, and a
// column counts characters, not bytes. The zero Position is no place.
type Position struct{ Line, Column int }

// String returns "line:column".
func (p Position) String() string { return strconv.Itoa(p.Line) + ":" + strconv.Itoa(p.Column) }

func startOfFile() Position { return Position{1, 1} }

// after returns the position that follows text, which begins at p.
func (p Position) after(text []byte) Position {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		p = Position{p.Line + bytes.Count(text, []byte("\n")), 1}
		text = text[last+1:]
	}
	for _, c := range text {
		if utf8.RuneStart(c) {
			p.Column++
		}
	}
	return p
}

// plus returns the place in the file of a line and column of text that begins at p.
func (p Position) plus(line, column int) Position {
	if line == 1 {
		column += p.Column - 1
	}
	return Position{p.Line + line - 1, column}
}

// Position returns where the field at path is written: the start of its key, or
// of the item for an index. For a field that is not in the file it returns the
// place of the nearest parent that is, and for "" that of the object.
//
// A path is as field.Path prints it, such as "spec.rules[0].subjects", with a map's
// key in brackets or after a dot. Of a repeated field the last is found, and a
// field that came by an alias is found at the anchor. A Document that was not
// read gives the zero Position. Concurrent calls are safe.
func (d Document) Position(path string) Position {
	if d.fields == nil {
		return Position{}
	}
	d.fields.mu.Lock()
	defer d.fields.mu.Unlock()
	if path != "" && path[0] != '[' {
		path = "." + path
	}
	found, _ := d.fields.root.find(path)
	return d.fields.source.position(found.offset)
}

// index is the tree of an object's fields. It grows as paths are asked for, so
// that a document about which nobody asks costs nothing.
type index struct {
	source *source
	mu     sync.Mutex
	root   node
}

type node struct {
	value    rawjson.Value
	offset   int              // of the key, or of the value if it has none
	children map[string]*node // by key or by index; nil until needed
	longest  int              // the length of the longest key
}

// find returns the node that accounts for most of path, and what is left of
// path. Keys may hold dots and brackets, so each place where one could end is tried.
func (n *node) find(path string) (best *node, left string) {
	best, left = n, path
	if path == "" {
		return best, left
	}
	n.expand()
	for end := min(len(path), 1+n.longest); end > 0 && left != ""; end-- {
		key, rest, closed := path[1:end], path[end:], true
		if path[0] == '[' {
			rest, closed = strings.CutPrefix(rest, "]")
		}
		if !closed || rest != "" && rest[0] != '.' && rest[0] != '[' {
			continue
		}
		child := n.children[key]
		// The label app is no parent of the label app.kubernetes.io/name.
		if child == nil || child.value.Type() == rawjson.String && strings.Contains(rest, "/") {
			continue
		}
		if found, remainder := child.find(rest); len(remainder) < len(left) {
			best, left = found, remainder
		}
	}
	return best, left
}

func (n *node) expand() {
	if n.children != nil {
		return
	}
	n.children = map[string]*node{}
	add := func(key string, offset int, value rawjson.Value) {
		n.children[key] = &node{value: value, offset: offset}
		n.longest = max(n.longest, len(key))
	}
	for key, value := range n.value.Members() {
		add(key.Text(), key.Offset(), value)
	}
	for i, element := range n.value.Elements() {
		add(strconv.Itoa(i), element.Offset(), element)
	}
}
