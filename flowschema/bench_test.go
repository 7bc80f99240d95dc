package flowschema_test

import (
	"fmt"
	"testing"

	"github.com/kuberules/kuberules/flowschema"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// shape is a way for a set of schemas to grow, and a request that passes them all.
type shape struct {
	name  string
	rules func(bench *flowschema.FlowSchema, i int) []flowschema.Rule
	late  flowschema.Request
}

func shapes() []shape {
	sender, groups := flowschema.ServiceAccountUser("team-a", "builder")
	tenant := func(line string) flowschema.Request { return request(line, "carol", "tenants", "system:authenticated") }
	one := func(rule func(i int) flowschema.Rule) func(*flowschema.FlowSchema, int) []flowschema.Rule {
		return func(_ *flowschema.FlowSchema, i int) []flowschema.Rule { return []flowschema.Rule{rule(i)} }
	}
	return []shape{
		{"subjects", withOwnSubjects, request("GET /api/v1/namespaces/team-a/pods", sender, groups...)},
		{"namespaces", one(func(i int) flowschema.Rule {
			return onResources(group("tenants"), "*", "*", fmt.Sprint("ns-", i))
		}), tenant("GET /api/v1/namespaces/other/pods")},
		{"resources", one(func(i int) flowschema.Rule {
			return onResources(group("tenants"), "*", fmt.Sprint("r-", i), "*")
		}), tenant("GET /api/v1/namespaces/other/pods")},
		{"grid", one(func(i int) flowschema.Rule {
			return onResources(group("tenants"), "*", fmt.Sprint("r-", i%30), fmt.Sprint("ns-", i/30))
		}), tenant("GET /api/v1/namespaces/other/r-7")},
		{"paths", one(func(i int) flowschema.Rule {
			return onPaths(group("tenants"), "get", fmt.Sprint("/p-", i))
		}), tenant("GET /openapi/v3")},
	}
}

func withOwnSubjects(bench *flowschema.FlowSchema, i int) []flowschema.Rule {
	rules, suffix := bench.Spec.DeepCopy().Rules, fmt.Sprint("-", i)
	for _, rule := range rules {
		for _, s := range rule.Subjects {
			switch s.Kind {
			case flowschema.KindUser:
				s.User.Name += suffix
			case flowschema.KindGroup:
				s.Group.Name += suffix
			default:
				s.ServiceAccount.Namespace += suffix
			}
		}
	}
	return rules
}

// set returns n schemas: the built-in ones, and the rest at the default precedence.
func (s shape) set(tb testing.TB, n int) schemas {
	set, bench := flowschema.Builtin(), recorded.Bench[flowschema.FlowSchema](tb, "flowschema")
	for i := 0; len(set) < n; i++ {
		set = append(set, schema(fmt.Sprintf("s-%05d", i), 0, s.rules(bench, i)...))
	}
	return set
}

func BenchmarkMatch(b *testing.B) {
	compare := func(name string, set schemas, r flowschema.Request) {
		m, twin := newMatcher(b, set), newScan(set)
		b.Run(name+"/index", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Match(r)
			}
		})
		b.Run(name+"/scan", func(b *testing.B) {
			for b.Loop() {
				twin.Match(r)
			}
		})
	}
	compare("builtin/exempt", flowschema.Builtin(), request("GET /api/v1/pods", "root", "system:masters", "system:authenticated"))
	compare("builtin/service-accounts", flowschema.Builtin(), shapes()[0].late)
	compare("builtin/global-default", flowschema.Builtin(), shapes()[1].late)
	for _, shape := range shapes() {
		for _, n := range []int{100, 1000, 10000} {
			compare(fmt.Sprint(shape.name, "/", n), shape.set(b, n), shape.late)
		}
	}
}

func BenchmarkNewMatcher(b *testing.B) {
	for _, n := range []int{11, 1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			set := shapes()[0].set(b, n)
			b.ReportAllocs()
			for b.Loop() {
				newMatcher(b, set)
			}
		})
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, shape := range shapes() {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				set := shape.set(b, n)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := flowschema.Analyze(set); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkParseRequest(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		request("GET /apis/apps/v1/namespaces/team-a/statefulsets/db/status", "")
	}
}
