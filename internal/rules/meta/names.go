package meta

import (
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// NameFormat is what the name of an object must look like.
type NameFormat int

const (
	// Subdomain is RFC 1123 labels joined by dots.
	Subdomain NameFormat = iota
	// Label is one RFC 1123 label.
	Label
	// LetterLabel is an RFC 1035 label, which starts with a letter.
	LetterLabel
	// PathSegment is anything that can be one step of a URL.
	PathSegment
)

// reasons returns what is wrong with a name, or with the prefix of one.
func (f NameFormat) reasons(name string, prefix bool) []string {
	switch {
	case f == PathSegment:
		return path.IsValidPathSegmentName(name)
	case names.IsDNSLabel(name) && (f != LetterLabel || name[0] >= 'a'):
		return nil
	case f == LetterLabel:
		return apivalidation.NameIsDNS1035Label(name, prefix)
	case f == Label:
		return apivalidation.NameIsDNSLabel(name, prefix)
	case names.IsDNSSubdomain(name):
		return nil
	}
	return apivalidation.NameIsDNSSubdomain(name, prefix)
}

func (k Kind) names(c *report.Collector, p *report.Path, m *metav1.ObjectMeta) {
	if k.Last {
		GenerateNameInURL(c, m)
	} else if m.GenerateName != "" && !k.AnyPrefix {
		c.Reasons(p.Child("generateName"), m.GenerateName, k.Name.reasons(m.GenerateName, true))
	}
	if name := Name(m); name == "" {
		c.Required(p.Child("name"), "give a name, or a generateName")
	} else {
		c.Reasons(p.Odd(NameField(m)), name, k.Name.reasons(name, false))
	}
}

// namesInURL is the least that the server asks of any object's names.
func namesInURL(c *report.Collector, p *report.Path, m *metav1.ObjectMeta) {
	c.Present(p.Child("name"), m.Name, "the name of the object to update")
	c.PathSegment(p.Child("name"), m.Name)
	GenerateNameInURL(c, m)
}

// GenerateNameInURL requires a generateName that can be part of a URL. A name's format does
// not ensure that, as it overlooks the character before a final dash. For a new
// object the server checks this last, and only if all else is well.
func GenerateNameInURL(c *report.Collector, m *metav1.ObjectMeta) {
	if m.GenerateName != "" {
		c.Reasons(report.Root("metadata").Child("generateName"), m.GenerateName, path.IsValidPathSegmentPrefix(m.GenerateName))
	}
}
