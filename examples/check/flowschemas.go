package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kuberules/kuberules/flowschema"
)

// analyze reports how the accepted FlowSchemas fare beside each other and the
// built-in ones. It only warns, because the cluster may hold more than the files do.
func (c *checker) analyze() {
	if len(c.schemas) == 0 {
		return
	}
	var all []flowschema.FlowSchema
	for _, builtin := range flowschema.Builtin() {
		c.levels[builtin.Spec.PriorityLevelConfiguration.Name] = true
		if _, replaced := c.schemas[builtin.Name]; !replaced {
			all = append(all, builtin)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.schemas)) {
		schema := c.schemas[name].Object.(*flowschema.FlowSchema)
		all = append(all, *schema)
		if level := schema.Spec.PriorityLevelConfiguration.Name; !c.levels[level] {
			c.warn(c.schemas[name], "spec.priorityLevelConfiguration.name", fmt.Sprintf(
				"the priority level %q is neither built in nor in these files; it may exist in the cluster, but if not, the schema is ignored", level),
				string(flowschema.Dangling))
		}
	}

	analysis, err := flowschema.Analyze(all)
	if err != nil {
		c.findings.Printf("the FlowSchemas were not compared with each other: %v", err)
		return
	}
	for _, finding := range analysis.Findings {
		switch {
		case finding.Problem == flowschema.NoRules: // admission has said so
		case finding.Problem == flowschema.Tied && !canOccur(finding.Request):
		default:
			c.reportFinding(finding)
		}
	}
}

// canOccur is false for a known user who is unauthenticated. The analysis only
// resorts to one when two schemas share no likelier request.
func canOccur(request *flowschema.Request) bool {
	return request.User == "system:anonymous" || !slices.Contains(request.Groups, "system:unauthenticated")
}

// reportFinding puts what happens to a built-in schema at the one that causes it.
func (c *checker) reportFinding(finding flowschema.Finding) {
	if src, ok := c.schemas[finding.Schema]; ok {
		c.warn(src, finding.Field, finding.Message, string(finding.Problem))
		return
	}
	for _, other := range finding.Others {
		if src, ok := c.schemas[other]; ok {
			c.warn(src, "spec.matchingPrecedence", fmt.Sprintf("the built-in schema %q: %s", finding.Schema, finding.Message), string(finding.Problem))
			return
		}
	}
}
