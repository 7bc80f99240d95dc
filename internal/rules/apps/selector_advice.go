package apps

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/report"
)

// adviseSelector looks for labels that will not stay as a selector has them. The
// controller sets those with the keys in overwritten on each pod.
func adviseSelector(c *report.Collector, p *report.Path, selector *metav1.LabelSelector, overwritten []string) {
	if selector == nil {
		return
	}
	adviseOverwrittenLabels(c, p, selector, overwritten)
	adviseReleaseLabels(c, p.Child("matchLabels"), selector.MatchLabels)
	for i, e := range selector.MatchExpressions {
		if e.Operator == metav1.LabelSelectorOpIn && len(e.Values) > 0 {
			adviseReleaseLabel(c, p.Child("matchExpressions").Index(i).Child("key"), e.Key, e.Values[0])
		}
	}
}

func adviseOverwrittenLabels(c *report.Collector, p *report.Path, selector *metav1.LabelSelector, overwritten []string) {
	const advice = "the controller sets the label %q itself, and then does not know its own pods: select by another"
	for _, key := range overwritten {
		if _, ok := selector.MatchLabels[key]; ok {
			c.Warn(report.OverwrittenLabel, p.Child("matchLabels").Key(key), advice, key)
		}
	}
	for i, e := range selector.MatchExpressions {
		if (e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpDoesNotExist) && slices.Contains(overwritten, e.Key) {
			c.Warn(report.OverwrittenLabel, p.Child("matchExpressions").Index(i).Child("key"), advice, e.Key)
		}
	}
}

// adviseReleaseLabels looks into labels that an update may not change.
func adviseReleaseLabels(c *report.Collector, p *report.Path, labels map[string]string) {
	for _, key := range releaseLabels() {
		if value, ok := labels[key]; ok {
			adviseReleaseLabel(c, p.Key(key), key, value)
		}
	}
}

func releaseLabels() []string { return []string{"app.kubernetes.io/version", "chart", "helm.sh/chart"} }

// adviseReleaseLabel takes Helm's older key, "chart", only with a dotted version in its
// value: some charts put just their name there.
func adviseReleaseLabel(c *report.Collector, p *report.Path, key, value string) {
	if slices.Contains(releaseLabels(), key) && (key != "chart" || strings.Contains(value, ".")) {
		c.Warn(report.ReleaseLabel, p, "the label %q changes with each release, and this field cannot: remove it, or the next upgrade is refused", key)
	}
}
