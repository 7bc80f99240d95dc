package custom

import (
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// valueCheckers check types, bounds, patterns and formats.
type valueCheckers struct {
	// status is nil if the schema has no such field.
	whole, status validation.SchemaValidator
}

func (s *compiled) checkersFor(on feature.Set) *valueCheckers {
	once, ok := s.checkers.Load(on.Release())
	if !ok {
		once, _ = s.checkers.LoadOrStore(on.Release(), sync.OnceValue(func() *valueCheckers { return s.newCheckers(&on) }))
	}
	return once.(func() *valueCheckers)()
}

func (s *compiled) newCheckers(on *feature.Set) *valueCheckers {
	whole := new(spec.Schema)
	// The conversion fails only for a $ref, which a structural schema does not have.
	_ = validation.ConvertJSONSchemaPropsWithPostProcess(s.props, whole, func(node *spec.Schema) error {
		if node.Format != "" && !knowsFormat(on, soleType(node), node.Format) {
			node.Format = ""
		}
		return nil
	})
	checkers := &valueCheckers{whole: validation.NewSchemaValidatorFromOpenAPI(whole)}
	if status, ok := whole.Properties["status"]; ok {
		checkers.status = validation.NewSchemaValidatorFromOpenAPI(&status)
	}
	return checkers
}

func soleType(s *spec.Schema) string {
	if len(s.Type) == 1 {
		return s.Type[0]
	}
	return ""
}

// knowsFormat reports whether a release checks a format on values of a type.
func knowsFormat(on *feature.Set, valueType, format string) bool {
	if on.On(feature.NumberFormats) && valueType != "string" && valueType != "" {
		return slices.Contains(map[string][]string{"integer": {"int32", "int64"}, "number": {"float", "double"}}[valueType], format)
	}
	asString := spec.StringProperty()
	asString.Format = format
	return len(validation.GetUnrecognizedFormats(asString, compatibilityVersion(on))) == 0
}

// compatibilityVersion decides which formats and CEL libraries a definition may use. It is
// the release before, so that the cluster can be rolled back.
func compatibilityVersion(on *feature.Set) *version.Version {
	return version.MajorMinor(1, uint(on.Release()-1))
}

// warnOfFormats names the formats that the server does not know, unless old had them too.
func warnOfFormats(c *report.Collector, crd, old *CRD) {
	if !c.On(feature.UnknownFormatWarnings) {
		return
	}
	seen := sets.New[string]()
	unknown := func(crd *CRD, found func(p *field.Path, format string)) {
		walkSchemas(crd, func(p *field.Path, s *apiextensionsv1.JSONSchemaProps) {
			checked := s.Type == "string" || c.On(feature.NumberFormats)
			if s.Format != "" && checked && !seen.Has(s.Format) && !knowsFormat(&c.Features, s.Type, s.Format) {
				seen.Insert(s.Format)
				found(p, s.Format)
			}
		})
	}
	unknown(old, func(*field.Path, string) {})
	unknown(crd, func(p *field.Path, format string) {
		c.Warn(report.UnknownFormat, report.Under(p.Child("format")).ReportedAt(nil), "the server does not know the format %q, and checks nothing for it: use a pattern or a rule", format)
	})
}
