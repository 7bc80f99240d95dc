package differential

import (
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// isExplained reports whether a request is one of those that docs/limits.md lists as
// known differences.
func isExplained(req request, theirs, ours recorded.Answer) bool {
	return len(theirs.Errors) > report.MaxFindings || turnsOnRanges(req.object, theirs, ours.Causes())
}

// turnsOnRanges reports whether the answer to a Service is one of the two in which we
// mean to differ from a dry run. We do not know the cluster's range of addresses, so we
// take any that can be in one. And a dry run overlooks a node port that is no port at
// all, which a real write refuses.
func turnsOnRanges(obj jsontree.Object, theirs recorded.Answer, ours []recorded.Cause) bool {
	outside := func(text string) bool { return strings.Contains(text, "The range of valid IPs is") }
	if slices.ContainsFunc(theirs.Texts, outside) {
		return !slices.Equal(theirs.Causes(), ours)
	}
	if len(ours) != 1 || !strings.HasSuffix(ours[0].Field, ".nodePort") {
		return false
	}
	path := jsontree.ParsePath(strings.NewReplacer("[", ".", "]", "").Replace(ours[0].Field))
	number := jsontree.Get[int64](obj, path...)
	return number < 0 || number > 65535
}
