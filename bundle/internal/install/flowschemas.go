package install

import (
	"slices"
	"strings"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/value/names"
)

// checkFlowSchemas reports how the install's schemas fare beside each other and the
// built-in ones. Of two with one name the last counts, as when they are applied.
func (c *checker) checkFlowSchemas() {
	own, first := map[string]*Object{}, (*Object)(nil)
	for _, o := range slices.Backward(c.objects) {
		if o.schema != nil && o.Name != "" && own[o.Name] == nil {
			own[o.Name], first = o, o
		}
	}
	if first == nil {
		return
	}
	all := slices.DeleteFunc(flowschema.BuiltinFor(c.Cluster), func(s flowschema.FlowSchema) bool { return own[s.Name] != nil })
	for _, o := range own {
		all = append(all, *o.schema)
	}
	analysis, err := flowschema.Analyze(all, flowschema.WithoutTiesInOneLevel())
	if err != nil {
		c.warn(first, NotAnalyzed, "", "the FlowSchemas were not compared with each other: %v", err)
	}
	for _, finding := range analysis.Findings {
		switch {
		case finding.Problem == flowschema.NoRules: // the schema's own warnings say so
		case finding.Problem == flowschema.Tied && !canOccur(finding.Request):
		default:
			c.reportProblem(finding, own)
		}
	}
}

// canOccur reports whether a cluster has the sender of a tie's request. The analysis lets
// anyone be in any group, but the cluster's own identities are in their own groups only.
func canOccur(request *flowschema.Request) bool {
	const nodes = "system:nodes"
	extra := slices.DeleteFunc(slices.Clone(request.Groups), func(group string) bool {
		return group == "system:authenticated" || strings.HasPrefix(group, "system:serviceaccounts")
	})
	switch user := request.User; {
	case slices.Contains(extra, "system:unauthenticated"):
		return user == "system:anonymous"
	case slices.Contains(extra, nodes):
		return len(extra) == 1 && (strings.HasPrefix(user, "system:node:") || strings.HasPrefix(user, names.Unlisted))
	}
	return len(extra) == 0 || !strings.HasPrefix(request.User, "system:")
}

// reportProblem puts what happens to a built-in schema at the one that causes it.
func (c *checker) reportProblem(finding flowschema.Finding, own map[string]*Object) {
	if o := own[finding.Schema]; o != nil {
		c.warn(o, string(finding.Problem), finding.Field, "%s", finding.Message)
		return
	}
	for _, other := range finding.Others {
		if o := own[other]; o != nil {
			c.warn(o, string(finding.Problem), "spec.matchingPrecedence", "the built-in schema %q: %s", finding.Schema, finding.Message)
			return
		}
	}
}
