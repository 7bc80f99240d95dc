package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunk is the text of one document.
type chunk struct {
	text   []byte
	start  Position
	isJSON bool // the text is one valid JSON object
}

// split cuts r into documents before any is parsed. A parser that is given the
// whole stream cannot go on after a syntax error, and has no limit on size.
func split(r io.Reader) iter.Seq2[chunk, error] {
	return func(yield func(chunk, error) bool) {
		text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
		s := splitter{in: bufio.NewReader(text), at: startOfFile(), start: startOfFile(), yield: yield}
		for !s.stopped {
			s.step()
		}
	}
}

const (
	whitespace = " \t\r\n"
	// bom may begin any YAML document, as it does when files are joined by cat.
	bom = "\ufeff"
)

type state int

const (
	before   state = iota // only white space so far
	inBraces              // the document ends at its closing brace, if it is JSON
	inLines               // the document ends at a marker
)

type splitter struct {
	in      *bufio.Reader
	at      Position // of the next byte of in
	yield   func(chunk, error) bool
	stopped bool
	// braced is set if a document since the last marker began with a brace.
	// Then so does the next, and reading resumes there after an error.
	braced bool

	// The current document:
	state  state
	braces braces
	start  Position
	size   int
	text   []byte // nil once size is past the limit
}

// step consumes a line, or part of one.
func (s *splitter) step() {
	if _, err := s.in.Peek(1); err != nil {
		if errors.Is(err, io.EOF) {
			s.flush(false)
		} else {
			s.emit(chunk{}, &Error{Position: s.at, Err: err})
		}
		s.stopped = true
		return
	}
	if s.at.Column == 1 && s.boundary() {
		return
	}
	line := s.peek(s.in.Buffered())
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end+1]
	}
	switch s.state {
	case before:
		s.begin(line)
	case inBraces:
		s.scanBraces(line)
	case inLines:
		s.take(line)
	}
}

// boundary ends the document if the line that begins here is not part of it,
// and reports whether it did.
func (s *splitter) boundary() bool {
	switch s.peek(1)[0] {
	case '-':
		return s.marker("---")
	case '.':
		return s.marker("...")
	case '%':
		return s.marker("%YAML 1.1") || s.marker("%YAML 1.2")
	case bom[0]:
		if string(s.peek(len(bom))) == bom && (s.state == before || string(s.peek(len(bom)+3)) == bom+"---") {
			s.discard(len(bom))
			return true
		}
	case '{':
		// A document cannot end before its first line, or that line would begin it for ever.
		if s.size > 0 && (s.state == inLines && s.braced || s.state == inBraces && !s.braces.expectValue()) {
			s.flush(false)
			return true
		}
	}
	return false
}

// marker consumes text, and ends the document, if text is the next word.
func (s *splitter) marker(text string) bool {
	rest, found := bytes.CutPrefix(s.peek(len(text)+1), []byte(text))
	if !found || len(rest) > 0 && !bytes.ContainsAny(rest, whitespace+"#") {
		return false
	}
	s.discard(len(text))
	s.at.Column += len(text)
	s.flush(false)
	s.braced = false
	return true
}

// begin passes over blank lines, and then decides how the document will end.
func (s *splitter) begin(line []byte) {
	if blank := len(line) - len(bytes.TrimLeft(line, whitespace)); blank > 0 {
		s.take(line[:blank])
		if s.at.Column == 1 {
			s.flush(false)
		}
		return
	}
	s.state = inLines
	if head := string(s.peek(2)); head[0] == '{' && head != "{{" && head != "{%" {
		s.state, s.braced = inBraces, true
	}
}

func (s *splitter) scanBraces(line []byte) {
	n, closed := s.braces.scan(line)
	s.take(line[:n])
	switch {
	case !closed:
	case json.Valid(s.text):
		s.flush(true)
	case bytes.HasPrefix(bytes.TrimLeft(s.peek(2), " "), []byte("{")):
		s.flush(false)
	default:
		s.state = inLines // YAML's quotes and comments may hide braces.
	}
}

// take moves next, which is what peek returned, into the document.
func (s *splitter) take(next []byte) {
	s.size += len(next)
	switch {
	case s.size <= maxDocument:
		s.text = append(s.text, next...)
	case s.text != nil:
		s.text = nil
		s.emit(chunk{}, &Error{Position: s.start, Err: errTooLarge})
	case s.size > maxSkipped:
		s.emit(chunk{}, &Error{Position: s.start, Err: errEndless})
		s.stopped = true
	}
	s.at = s.at.after(next)
	s.discard(len(next))
}

// flush yields the document, if there is one, and starts the next.
func (s *splitter) flush(isJSON bool) {
	if s.state != before && s.text != nil {
		s.emit(chunk{text: s.text, start: s.start, isJSON: isJSON}, nil)
	}
	s.state, s.braces, s.start, s.size, s.text = before, braces{}, s.at, 0, nil
}

func (s *splitter) emit(c chunk, err error) {
	s.stopped = s.stopped || !s.yield(c, err)
}

// peek returns up to n bytes. If an error cuts them short, step meets it again.
func (s *splitter) peek(n int) []byte {
	next, _ := s.in.Peek(n)
	return next
}

// discard drops n bytes that peek has returned, which cannot fail.
func (s *splitter) discard(n int) { _, _ = s.in.Discard(n) }
