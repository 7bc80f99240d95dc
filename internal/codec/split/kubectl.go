package split

import (
	"bytes"
	"errors"
	"slices"

	"sigs.k8s.io/yaml"
)

// The ways in which a stream is valid YAML, and kubectl does not read all of it.
var (
	errOnMarker  = errors.New("text follows --- on its line, which kubectl refuses: move it to the next line")
	errMarkerCR  = errors.New("lines end in a lone CR, so kubectl finds text after --- and refuses the file: save it with LF or CRLF")
	errDirective = errors.New("kubectl refuses a file with a directive such as %YAML: remove the line")
	errBOM       = errors.New("a byte-order mark stands inside the file, where kubectl takes it for text: remove it")
	errLoneEnd   = errors.New("the marker ... ends no document, which kubectl refuses: remove it")
	errAfterEnd  = errors.New("kubectl silently ignores what follows ... or a directive, up to the next ---: put a line --- before this document")
	errUnmarked  = errors.New("kubectl silently ignores this object, since JSON lines work only from the start of a file: put a line --- before it")
	errAfterJSON = errors.New("kubectl refuses anything but JSON after two JSON objects in a row: put a line --- between each two")

	// ErrLoneCR is the error for a document that is not parted from the one before by "\n---".
	ErrLoneCR = errors.New("kubectl silently ignores this document, since it finds no --- among lines that end in a lone CR: save the file with LF or CRLF")
)

// IsKubectlOnly reports whether err is only for a form that kubectl does not read, and other tools may.
func IsKubectlOnly(err error) bool {
	return slices.ContainsFunc([]error{errOnMarker, errMarkerCR, errDirective, errBOM, errLoneEnd, errAfterEnd, errUnmarked, errAfterJSON, ErrLoneCR},
		func(target error) bool { return errors.Is(err, target) })
}

// kubectl follows what kubectl makes of a stream. It reads JSON objects as long as the
// stream begins with them. It cuts the rest at each line that begins with ---, and of each
// section reads one YAML document. The methods take the parts of the stream in order,
// and return an error for one that is refused or ignored.
type kubectl struct {
	jsonObjects int
	inYAML      bool
	section
}

type section struct {
	// begun is set once the section has a line, and opened if that line is a --- of its own.
	begun, opened bool
	hasDocument   bool
	// ended is set after "..." or a directive.
	ended bool
	// first is the document in braces that the section begins with, until another follows.
	first []byte
}

// leaveJSON is called for each part that is not a JSON object or white space.
func (k *kubectl) leaveJSON() error {
	wasJSON := !k.inYAML
	k.inYAML = true
	if wasJSON && k.jsonObjects > 1 {
		return errAfterJSON
	}
	return nil
}

// document takes the text of one, which may begin in the middle of a line.
func (k *kubectl) document(text []byte, isJSON, midLine bool) error {
	if isJSON && !k.inYAML {
		k.jsonObjects++
		return nil
	}
	err := k.leaveJSON()
	// A comment after --- goes with that line.
	k.begun = k.begun || !midLine || len(firstLine(text)) < len(text) || !onlyComments(text)
	if onlyComments(text) {
		return err
	}
	switch {
	case err != nil:
	case k.ended:
		err = errAfterEnd
	case k.opened && !k.hasDocument && opensAfterLoneCR(text):
		err = ErrLoneCR // The first document is the empty one after the opening line.
	case k.first != nil && yaml.Unmarshal(k.first, new(map[string]any)) == nil:
		err = errUnmarked // Otherwise the first document has an error of its own.
	}
	k.first = nil
	if !k.hasDocument && bytes.HasPrefix(bytes.TrimLeft(text, whitespace), []byte("{")) {
		k.first = []byte("{}")
		if !isJSON && len(text) < largeList {
			k.first = bytes.Clone(text)
		}
	}
	k.hasDocument, k.ended = true, false
	return err
}

// separator takes the rest of a line that begins with ---.
func (k *kubectl) separator(rest []byte) error {
	err := k.leaveJSON()
	// With nothing before it, the line is left to the YAML parser.
	k.section = section{begun: !k.begun, opened: !k.begun}
	if k.opened && bytes.HasPrefix(rest, []byte("#")) {
		return errOnMarker // to the parser, that is no comment
	}
	switch rest = bytes.TrimSpace(rest); {
	case len(rest) == 0:
		return err
	case rest[0] != '#' && bytes.ContainsRune(rest, '\r'):
		return errMarkerCR
	case rest[0] != '#':
		return errOnMarker
	case !k.opened && !onlyComments(rest):
		return ErrLoneCR
	}
	return err
}

// end takes a marker "..." or a directive, which ends a document too. It returns ifFirst
// if there is none to end.
func (k *kubectl) end(ifFirst error) error {
	err := k.leaveJSON()
	if !k.hasDocument && !k.opened {
		return ifFirst
	}
	k.begun, k.hasDocument, k.ended = true, true, true
	return err
}

// byteOrderMark takes one at the start of a line. The YAML parser drops it at the start of a section.
func (k *kubectl) byteOrderMark() error {
	if err := k.leaveJSON(); err != nil || !k.begun {
		return err
	}
	return errBOM
}

// onlyComments reports whether text has nothing but comments and white space.
func onlyComments(text []byte) bool {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimLeft(line, whitespace); len(line) > 0 && line[0] != '#' {
			return false
		}
	}
	return true
}

// yamlMisreads reports whether a JSON object may be something else, or nothing, to a YAML parser.
func yamlMisreads(text []byte) bool {
	return text[0] == '\t' || bytes.Contains(text, []byte(`\ud`)) || bytes.Contains(text, []byte(`\uD`)) || bytes.Contains(text, []byte(`\/`))
}

func opensAfterLoneCR(text []byte) bool {
	before, _, found := bytes.Cut(text, []byte("\r---"))
	return found && onlyComments(before)
}
