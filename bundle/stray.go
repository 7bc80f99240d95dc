package bundle

import (
	"errors"
	"regexp"
	"strings"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/codec/decode"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// A stray is a document that was found in a directory, and is not like an object. It is
// passed over, unless its file has objects too: kubectl then refuses that file.
type stray struct {
	file     *file
	findings []Finding
	// index is the place of its findings among the others.
	index int
}

const reasonNoKind = "no kind"

// settleStrays is called once all documents are taken.
func (r *run) settleStrays() {
	var merged []Finding
	next := 0
	for i, s := range r.strays {
		switch {
		case s.file.hasObject:
			r.report.Unreadable++
			merged = append(append(merged, r.report.Findings[next:s.index]...), s.findings...)
			next = s.index
		case i == 0 || r.strays[i-1].file != s.file:
			r.report.passOver(s.file.name, reasonNoKind)
		}
	}
	r.report.Findings = append(merged, r.report.Findings[next:]...)
}

// isStray reports whether doc, which has an error, may be a file of some other tool.
func isStray(f *file, doc *codec.Document) bool {
	lacksType := errors.Is(doc.Err, decode.ErrNoKind) || doc.APIVersion == "" && doc.Err.Field == "apiVersion"
	isWhollyEncrypted := isCiphertext(rawjson.Of(doc.JSON()).Get("kind").Text())
	return f.within != "" && f.built == nil && (isWhollyEncrypted || doc.IsForeign() || lacksType && !looksLikeObject(rawjson.Of(doc.JSON())))
}

var groupVersion = regexp.MustCompile(`^(\S+/)?v\d`)

// looksLikeObject takes keys in any case.
func looksLikeObject(value rawjson.Value) bool {
	fields := map[string]rawjson.Value{}
	for key, field := range value.Members() {
		fields[strings.ToLower(key.Text())] = field
	}
	has := func(name string) bool { return fields[name].Type() != rawjson.Null }
	isHelmIndexOrChart := has("entries") || has("name") && has("version")
	return groupVersion.MatchString(fields["apiversion"].Text()) && !isHelmIndexOrChart ||
		has("kind") && (has("metadata") || has("spec")) ||
		!fields["metadata"].Get("name").Is("") || !fields["metadata"].Get("generateName").Is("")
}

// noKindAdvice names the likely reason why an object has no kind.
func noKindAdvice(doc *codec.Document) string {
	object := rawjson.Of(doc.JSON())
	if !errors.Is(doc.Err, decode.ErrNoKind) || object.Type() != rawjson.Object {
		return ""
	}
	for key := range object.Members() {
		if strings.EqualFold(key.Text(), "kind") && !key.Is("kind") {
			return ": keys are case-sensitive, so write kind"
		}
	}
	if doc.APIVersion == "" {
		return ": if it is part of the object above or below, remove the --- between them"
	}
	return ""
}
