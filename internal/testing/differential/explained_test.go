package differential

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// isExplained reports whether a request is one of those that docs/limits.md lists as
// known differences, or one that this test cannot ask.
func isExplained(req request, theirs, ours recorded.Answer) bool {
	return len(theirs.Errors) > report.MaxFindings || cutsWarnings(theirs, ours) ||
		turnsOnRanges(req.object, theirs, ours.Causes()) || turnsOnAllocation(req, theirs) || turnsOnHeldNodePort(ours)
}

// turnsOnHeldNodePort reports whether we refuse a node port that the old Service holds for
// another purpose. So does a server, but its allocator never hears of a planted object.
func turnsOnHeldNodePort(ours recorded.Answer) bool {
	return says(ours, "holds this node port")
}

func says(answer recorded.Answer, part string) bool {
	return slices.ContainsFunc(answer.Texts, func(text string) bool { return strings.Contains(text, part) })
}

// cutsWarnings reports whether a server has run out of room in its headers.
func cutsWarnings(theirs, ours recorded.Answer) bool {
	const room, longest = 4096, 256
	return len(theirs.Warnings) < len(ours.Warnings) && len(strings.Join(theirs.Texts, "")) > room-longest
}

// turnsOnAllocation reports whether the answer to a Service shows a value that the server
// has chosen: a second address beside None, or in a dry run a node port that is the Service's already or above 65535.
func turnsOnAllocation(req request, theirs recorded.Answer) bool {
	leftToServer := jsontree.Get[int64](req.object, "spec", "healthCheckNodePort") == 0
	if says(theirs, `["None","10.96.0.0"]`) || leftToServer && says(theirs, "spec.healthCheckNodePort: Invalid value: 65536") {
		return true
	}
	stored, _ := jsontree.Parse(theirs.Object)
	numbers := map[int64]int64{} // by node port
	for i := range jsontree.Get[[]any](stored, "spec", "ports") {
		port := func(obj jsontree.Object, key string) int64 {
			return jsontree.Get[int64](obj, "spec", "ports", strconv.Itoa(i), key)
		}
		nodePort := port(stored, "nodePort")
		if other, taken := numbers[nodePort]; taken && nodePort != 0 && other != port(stored, "port") && port(req.object, "nodePort") == 0 {
			return true
		}
		numbers[nodePort] = port(stored, "port")
	}
	return false
}

// turnsOnRanges reports whether the answer to a Service is one of the two in which we
// mean to differ from a dry run. We do not know the cluster's range of addresses, so we
// take any that can be in one. And a dry run overlooks a node port that is no port at
// all, which a real write refuses.
func turnsOnRanges(obj jsontree.Object, theirs recorded.Answer, ours []recorded.Cause) bool {
	if says(theirs, "The range of valid IPs is") {
		return !slices.Equal(theirs.Causes(), ours)
	}
	if len(ours) != 1 || !strings.HasSuffix(ours[0].Field, ".nodePort") {
		return false
	}
	path := jsontree.ParsePath(strings.NewReplacer("[", ".", "]", "").Replace(ours[0].Field))
	number := jsontree.Get[int64](obj, path...)
	return number < 0 || number > 65535
}
