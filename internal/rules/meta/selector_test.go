package meta_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/internal/rules/meta"
)

func TestSelectsAgreesWithApimachinery(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "c"})
	value := rapid.SampledFrom([]string{"", "x", "y"})
	expression := rapid.Custom(func(t *rapid.T) metav1.LabelSelectorRequirement {
		e := metav1.LabelSelectorRequirement{
			Key:      word.Draw(t, "key"),
			Operator: rapid.SampledFrom([]metav1.LabelSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"}).Draw(t, "operator"),
		}
		if strings.HasSuffix(string(e.Operator), "In") {
			e.Values = rapid.SliceOfN(value, 1, 2).Draw(t, "values")
		}
		return e
	})
	rapid.Check(t, func(t *rapid.T) {
		selector := &metav1.LabelSelector{
			MatchLabels:      rapid.MapOfN(word, value, 0, 1).Draw(t, "matchLabels"),
			MatchExpressions: rapid.SliceOfN(expression, 0, 2).Draw(t, "matchExpressions"),
		}
		set := rapid.MapOf(word, value).Draw(t, "labels")
		slow, err := metav1.LabelSelectorAsSelector(selector)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := meta.Selects(selector, set), slow.Matches(labels.Set(set)); got != want {
			t.Fatalf("got %t, want %t", got, want)
		}
	})
}
