package apps

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

// A counter is an annotation that stands for a numeric field of an older API version.
// The server parses it as it decodes the object, and spells it anew.
type counter string

const (
	rollbackTo         counter = appsv1.DeprecatedRollbackTo
	templateGeneration counter = appsv1.DeprecatedTemplateGeneration
)

func (k counter) path() *report.Path {
	return report.Root("metadata").Child("annotations").Key(string(k))
}

func (k counter) readable(m *metav1.ObjectMeta) *field.Error {
	if text, ok := m.Annotations[string(k)]; ok {
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			return field.Invalid(field.NewPath(k.path().String()), report.ShortValue(text), "give a whole number, or remove the annotation")
		}
	}
	return nil
}

// in returns 0 and false if m has no such number.
func (k counter) in(m *metav1.ObjectMeta) (int64, bool) {
	text, ok := m.Annotations[string(k)]
	if !ok {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func (k counter) set(m *metav1.ObjectMeta, n int64) {
	metav1.SetMetaDataAnnotation(m, string(k), strconv.FormatInt(n, 10))
}

// keep gives m the number that from has, if any.
func (k counter) keep(m, from *metav1.ObjectMeta) {
	if n, ok := k.in(from); ok {
		k.set(m, n)
	} else {
		delete(m.Annotations, string(k))
	}
}

// notNegative checks the counter, which the server reports at the path of its old field.
func (k counter) notNegative(c *report.Collector, oldField *report.Path, m *metav1.ObjectMeta) {
	if n, _ := k.in(m); n < 0 {
		c.NotNegative(k.path().ReportedAt(oldField), n)
	}
}
