// Package rawjson steps through JSON text without decoding it. It checks no
// syntax: on invalid text it ends without a panic, and its answers mean nothing.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
)

// Type is the type of a JSON value.
type Type int

// The types of JSON.
const (
	Null Type = iota
	Bool
	Number
	String
	Array
	Object
)

// Value is a place in a JSON text, which it shares. The zero Value is null.
type Value struct {
	text  []byte
	start int
}

// Of returns the first value of text.
func Of(text []byte) Value { return Value{text: text}.from(0) }

// Offset returns the index of the value's first byte in the whole text.
func (v Value) Offset() int { return v.start }

// Bytes returns the value as it is written.
func (v Value) Bytes() []byte { return v.text[v.start:v.end()] }

// Type returns the type that the value's first byte announces.
func (v Value) Type() Type {
	switch v.first() {
	case 0, 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	default:
		return Number
	}
}

// Text returns the content of a string, and "" for any other type.
func (v Value) Text() string {
	if content, plain := v.content(); plain {
		return string(content)
	}
	var text string
	if json.Unmarshal(v.Bytes(), &text) != nil {
		return ""
	}
	return text
}

// Is reports whether Text would return text. It does not allocate unless the
// value has an escape.
func (v Value) Is(text string) bool {
	if content, plain := v.content(); plain {
		return string(content) == text
	}
	return v.Text() == text
}

// Get returns an object's last member called name, or null.
func (v Value) Get(name string) Value {
	var last Value
	for key, value := range v.Members() {
		if key.Is(name) {
			last = value
		}
	}
	return last
}

// Members yields the keys and values of an object in order, repeats included,
// and nothing for any other type.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if v.Type() != Object {
			return
		}
		for key := v.from(v.start + 1); key.Type() == String; {
			value := key.next()
			if !yield(key, value) {
				return
			}
			key = value.next()
		}
	}
}

// Elements yields the elements of an array in order, and nothing for any other type.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Type() != Array {
			return
		}
		element := v.from(v.start + 1)
		for i := 0; element.first() != ']' && element.first() != 0 && yield(i, element); i++ {
			element = element.next()
		}
	}
}

// content returns what stands between the quotes, and whether it is free of escapes.
func (v Value) content() (content []byte, plain bool) {
	if v.Type() != String {
		return nil, true
	}
	content = bytes.TrimSuffix(v.Bytes()[1:], []byte(`"`))
	return content, bytes.IndexByte(content, '\\') < 0
}

func (v Value) first() byte {
	if v.start >= len(v.text) {
		return 0
	}
	return v.text[v.start]
}

func (v Value) next() Value { return v.from(v.end()) }

// from returns the value that starts at i, or after the separators there.
func (v Value) from(i int) Value {
	for i < len(v.text) && isSeparator(v.text[i]) {
		i++
	}
	return Value{v.text, i}
}

func isSeparator(c byte) bool {
	return c == ' ' || c == '\n' || c == ',' || c == ':' || c == '\t' || c == '\r'
}

// end returns the index after the value's last byte.
func (v Value) end() int {
	switch v.Type() {
	case String:
		return stringEnd(v.text, v.start)
	case Array, Object:
		return collectionEnd(v.text, v.start)
	}
	i := min(v.start+1, len(v.text))
	for i < len(v.text) && !isSeparator(v.text[i]) && v.text[i] != ']' && v.text[i] != '}' {
		i++
	}
	return i
}

func stringEnd(text []byte, start int) int {
	for i := start + 1; ; i++ {
		next := bytes.IndexByte(text[i:], '"')
		if next < 0 {
			return len(text)
		}
		i += next
		backslashes := 0
		for text[i-1-backslashes] == '\\' { // the opening quote ends this
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}

func collectionEnd(text []byte, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// Numbers yields every number in text, at any depth.
func Numbers(text []byte) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; i < len(text); {
			switch c := text[i]; {
			case c == '"':
				i = stringEnd(text, i)
			case c == '-' || '0' <= c && c <= '9':
				number := Value{text, i}
				if i = number.end(); !yield(number) {
					return
				}
			default:
				i++
			}
		}
	}
}

// CompactSize returns the length that text has without white space between its values.
func CompactSize(text []byte) int {
	size := len(text)
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i = stringEnd(text, i) - 1
		} else if text[i] <= ' ' {
			size--
		}
	}
	return size
}
