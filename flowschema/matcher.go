package flowschema

import (
	"cmp"
	"fmt"
	"slices"
)

// Flow is where a request goes.
type Flow struct {
	// Schema and PriorityLevel are names. Distinguisher is the user or the
	// namespace, as the schema's method says, and empty if it has none. The
	// server has no use for it at a level without queues, such as [Exempt] and
	// [CatchAll], and shows it as empty there.
	Schema, PriorityLevel, Distinguisher string
}

// Option describes the cluster to [NewMatcher] and [Analyze]. A nil Option is skipped.
type Option func(*options)

type options struct {
	levels               map[string]bool // nil: every level exists
	onlyTiesAcrossLevels bool
}

// WithPriorityLevels says which priority levels exist: schemas that name another
// level are ignored, as the cluster ignores them. No level is implied, not even
// the built-in ones, and the names of several such options add up. Without this
// option every level exists.
func WithPriorityLevels(names ...string) Option {
	names = slices.Clone(names)
	return func(o *options) {
		if o.levels == nil {
			o.levels = make(map[string]bool, len(names))
		}
		for _, name := range names {
			o.levels[name] = true
		}
	}
}

// WithoutTiesInOneLevel makes [Analyze] leave out the ties between two schemas of the
// same priority level: whichever wins, the request gets the same share of the server.
func WithoutTiesInOneLevel() Option { return func(o *options) { o.onlyTiesAcrossLevels = true } }

func apply(opts []Option) (o options) {
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return o
}

// Matcher picks the schema for a request, as the API server does. It never
// changes, and is safe for concurrent use. A nil or zero Matcher has no schemas.
type Matcher struct {
	schemas []rankedSchema // in the order in which the server tries them
	rules   []compiledRule // of the schemas that are not ignored, in that order; then the fallback
	index   index
	options options
}

// rankedSchema is a Matcher's own copy of a schema.
type rankedSchema struct {
	name, level string
	precedence  int32
	method      DistinguisherType
	rules       []Rule
	ignored     bool
	// Its rules are Matcher.rules[first:end].
	first, end int
}

// NewMatcher returns a Matcher for exactly these schemas, in any order: add
// [Builtin] to get a cluster's answers. They need not be defaulted, and the
// Matcher shares nothing with them.
//
// A missing or repeated name is an error, and so is a spec that the server would
// refuse. Other metadata and the status are not read, and [Exempt] and [CatchAll]
// may differ from the built-in ones.
func NewMatcher(schemas []FlowSchema, opts ...Option) (*Matcher, error) {
	o := apply(opts)
	ranked, err := rank(schemas, o)
	if err != nil {
		return nil, err
	}
	m := &Matcher{schemas: ranked, options: o}
	for i := range m.schemas {
		schema := &m.schemas[i]
		schema.first = len(m.rules)
		if !schema.ignored {
			for _, rule := range schema.rules {
				m.rules = append(m.rules, compile(rule, schema))
			}
		}
		schema.end = len(m.rules)
	}
	// The fallback is one more rule, tried last, that matches everything.
	if i := slices.IndexFunc(ranked, func(s rankedSchema) bool { return s.name == CatchAll && !s.ignored }); i >= 0 {
		m.rules = append(m.rules, compile(everything(user(Wildcard)), &ranked[i]))
	}
	m.index = newIndex(m.rules)
	return m, nil
}

func rank(schemas []FlowSchema, o options) ([]rankedSchema, error) {
	ranked := make([]rankedSchema, len(schemas))
	seen := make(map[string]bool, len(schemas))
	for i := range schemas {
		schema := &schemas[i]
		if schema.Name == "" {
			return nil, fmt.Errorf("the FlowSchema at index %d has no name", i)
		}
		if seen[schema.Name] {
			return nil, fmt.Errorf("two FlowSchemas are named %q", schema.Name)
		}
		seen[schema.Name] = true
		if err := schema.check(); err != nil {
			return nil, fmt.Errorf("FlowSchema %q: %w", schema.Name, err)
		}
		spec := schema.Spec.DeepCopy()
		level := spec.PriorityLevelConfiguration.Name
		ranked[i] = rankedSchema{
			name: schema.Name, level: level, precedence: spec.precedence(), rules: spec.Rules,
			ignored: o.levels != nil && !o.levels[level],
		}
		if spec.DistinguisherMethod != nil {
			ranked[i].method = spec.DistinguisherMethod.Type
		}
	}
	slices.SortFunc(ranked, func(a, b rankedSchema) int {
		return cmp.Or(cmp.Compare(a.precedence, b.precedence), cmp.Compare(a.name, b.name))
	})
	return ranked, nil
}

// Match returns the flow of the matching schema with the lowest precedence. It
// does not allocate.
//
// Two rules are the cluster's, and not in the API reference: a tie goes to the
// first name in byte order, and a request that nothing matches goes to the schema
// named [CatchAll]. If that is absent or ignored too, the result is false.
func (m *Matcher) Match(request Request) (Flow, bool) {
	if m == nil {
		return Flow{}, false
	}
	id, _ := m.firstMatch(&request)
	if id == len(m.rules) {
		return Flow{}, false
	}
	schema := m.rules[id].schema
	flow := Flow{Schema: schema.name, PriorityLevel: schema.level}
	switch schema.method {
	case ByUser:
		flow.Distinguisher = request.User
	case ByNamespace:
		flow.Distinguisher = request.Namespace
	}
	return flow, true
}
