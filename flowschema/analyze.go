package flowschema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/kuberules/kuberules/internal/value/lists"
)

// Analysis is what [Analyze] found out about a set of schemas.
type Analysis struct {
	// Proofs holds, under the name of each schema that can win, a request that it
	// wins. Where there is a choice it is one that a server can produce, from an
	// ordinary sender; see [Unlikely]. Values that no schema names stand in for "*".
	Proofs map[string]Request
	// Findings are in the order in which the server tries their schemas.
	Findings []Finding
}

// Finding is something wrong with one schema of a set.
type Finding struct {
	Problem Problem
	// Schema is the schema's name, and Field the path of the field to look at.
	Schema, Field string
	// Message is one line for people. The text may change.
	Message string
	// Others names the schemas that cause the problem, in the server's order.
	Others []string
	// Request shows the problem if that is [Tied] or [Unlikely], and is nil otherwise.
	Request *Request
}

// String returns the schema, the field and the message in one line.
func (f Finding) String() string { return printable(f.Schema) + ": " + f.Field + ": " + f.Message }

// Problem is the kind of a [Finding].
type Problem string

const (
	// Dangling means that the schema's priority level is not among those given to
	// [WithPriorityLevels]. The schema takes no further part in the analysis.
	Dangling Problem = "dangling"
	// NoRules means that the schema has no rules, and so never wins.
	NoRules Problem = "no rules"
	// Shadowed means that the schema never wins. Each of Others wins some request
	// that it matches, and together they match them all.
	Shadowed Problem = "shadowed"
	// Unlikely means that the schema wins Request, but no ordinary request. Others,
	// if any, take the ordinary ones that it matches. [CatchAll] is meant to be so,
	// and is not reported.
	//
	// An ordinary request is one that a standard HTTP method and a path without
	// empty segments give, and that is [Request.Classified]. Its sender is the
	// anonymous user in "system:unauthenticated" alone, or else is in
	// "system:authenticated", and has the groups of [ServiceAccountUser] if and only
	// if it is that account.
	Unlikely Problem = "unlikely"
	// Tied means that the schema and the one in Others have the same precedence and
	// both match Request: only its name puts the other first. One sender can be in
	// any groups at once, so rules for different groups do overlap.
	Tied Problem = "tied"
)

// MaxTies is the most [Tied] findings that one schema gets: those with the first
// schemas that it loses to. The pairs in a set can be far too many to list.
const MaxTies = 10

// ErrTooComplex is wrapped in the error of an [Analyze] that gave up.
var ErrTooComplex = errors.New("the FlowSchemas are too complex to analyse")

// maxSteps bounds an analysis. A step is about one look-up of a value in a list.
const maxSteps = 300_000_000

// Analyze finds the schemas of a set that dangle, never win or tie, and a winning
// request for each of the rest. It takes what [NewMatcher] takes, and returns the
// same errors. The result is exact for that Matcher over all requests, does not
// depend on the order of the schemas, and shares nothing with them.
//
// The work can grow with the product of the lengths of a rule's lists, if many
// schemas each cover a sliver of it. After 300 million steps, each about one
// look-up in a list, Analyze gives up with [ErrTooComplex]. Sets of 10,000 everyday
// schemas stay below that, even if all of them tie.
func Analyze(schemas []FlowSchema, opts ...Option) (Analysis, error) {
	m, err := NewMatcher(schemas, opts...)
	if err != nil {
		return Analysis{}, err
	}
	return analyze(m, maxSteps)
}

// analyzer holds the state of one analysis.
type analyzer struct {
	*Matcher
	// unnamed is a word that no schema uses, for the values that only "*" matches.
	unnamed string
	// steps are what is left of the budget. Below zero every search fails at once,
	// and its result is thrown away.
	steps int
}

func (a *analyzer) spend(steps int) (ok bool) {
	a.steps -= steps
	return a.steps >= 0
}

func analyze(m *Matcher, steps int) (Analysis, error) {
	a := &analyzer{Matcher: m, unnamed: unnamedWord(&m.index), steps: steps}
	ties := newTieFinder(a)
	result := Analysis{Proofs: map[string]Request{}}
	for i := range m.schemas {
		schema := &m.schemas[i]
		if schema.ignored {
			result.Findings = append(result.Findings, Finding{
				Problem: Dangling, Schema: schema.name, Field: "spec.priorityLevelConfiguration.name",
				Message: fmt.Sprintf("the priority level %q is not known; unless the cluster has it, the schema is ignored", schema.level),
			})
			continue
		}
		a.judge(schema, &result)
		result.Findings = append(result.Findings, ties.findings(schema)...)
		if a.steps < 0 {
			return Analysis{}, fmt.Errorf("%w: gave up at %q after %d steps; shorten its lists, or analyse fewer schemas at once",
				ErrTooComplex, schema.name, steps)
		}
	}
	return result, nil
}

// judge adds the schema's proof, or why it has none that is ordinary.
func (a *analyzer) judge(schema *rankedSchema, result *Analysis) {
	finding := Finding{Schema: schema.name, Field: "spec.matchingPrecedence"}
	// The widest search is the cheapest, and settles whether the schema wins at all.
	proof, rivals := a.findWin(schema, requestClass{senders: anySender})
	if proof == nil {
		finding.Problem, finding.Others = Shadowed, rivals.names()
		finding.Message = "never wins: every request that it matches goes to " + rivals.describe()
		if len(schema.rules) == 0 {
			finding.Problem, finding.Field, finding.Message = NoRules, "spec.rules", "never wins: it has no rules"
		}
		result.Findings = append(result.Findings, finding)
		return
	}
	proof, rivals = a.findWin(schema, ordinary())
	if proof != nil {
		result.Proofs[schema.name] = *proof
		return
	}
	for _, r := range requestClasses()[1:] {
		if proof, _ = a.findWin(schema, r); proof != nil {
			break
		}
	}
	if proof == nil { // out of steps
		return
	}
	result.Proofs[schema.name] = *proof
	if schema.name == CatchAll {
		return
	}
	shown := *proof
	shown.Groups = slices.Clone(shown.Groups)
	finding.Problem, finding.Others, finding.Request = Unlikely, rivals.names(), &shown
	finding.Message = fmt.Sprintf("every ordinary request that it matches goes to %s; it wins only the likes of %s", rivals.describe(), proof)
	if len(rivals) == 0 {
		finding.Field = "spec.rules"
		finding.Message = fmt.Sprintf("matches no ordinary request that the server picks a schema for, only the likes of %s", proof)
	}
	result.Findings = append(result.Findings, finding)
}

// rivals are the schemas that took requests from another.
type rivals map[*rankedSchema]bool

func (r rivals) sorted() []*rankedSchema {
	return slices.SortedFunc(maps.Keys(r), func(a, b *rankedSchema) int { return a.first - b.first })
}

func (r rivals) names() []string {
	var names []string
	for _, schema := range r.sorted() {
		names = append(names, schema.name)
	}
	return names
}

func (r rivals) describe() string {
	var items []string
	for _, schema := range r.sorted() {
		items = append(items, strconv.Quote(schema.name)+" (precedence "+strconv.Itoa(int(schema.precedence))+")")
	}
	return lists.JoinFirst(items, maxListed, " or ")
}
