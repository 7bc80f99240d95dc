package flowschema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kuberules/kuberules/internal/value/lists"
	"github.com/kuberules/kuberules/internal/value/names"
)

// Explanation says why a request goes where it does.
type Explanation struct {
	// Request is the one that was explained.
	Request Request
	// Flow and Matched are what [Matcher.Match] returns.
	Flow    Flow
	Matched bool
	// Verdicts has one entry for each schema, in the order in which the server
	// tries them.
	Verdicts []Verdict
}

// Verdict says how one schema fared with a request.
type Verdict struct {
	Schema string
	// Precedence is the schema's, after defaulting.
	Precedence int32
	Outcome    Outcome
	// Subject and Rule are the paths of the first parts that match, such as
	// "spec.rules[0].subjects[1]" and "spec.rules[0].resourceRules[2]". Both are
	// empty if the schema does not match.
	Subject, Rule string
	// Reason is one line for people. The text may change.
	Reason string
}

// Outcome is the kind of a [Verdict].
type Outcome string

const (
	// Won is for the first schema that matches.
	Won Outcome = "won"
	// WonByDefault is for [CatchAll] when no schema matches.
	WonByDefault Outcome = "won by default"
	// Outranked is for a schema that matches, with a higher precedence number than the winner.
	Outranked Outcome = "outranked"
	// LostTie is for one that matches, with the winner's precedence and a later name.
	LostTie Outcome = "lost tie"
	// Unmatched is for one that does not match.
	Unmatched Outcome = "unmatched"
	// Ignored is for one whose priority level does not exist, whether or not it matches.
	Ignored Outcome = "ignored"
)

// Explain is [Matcher.Match] with a verdict on every schema. It reads them all,
// so it is for people and tests rather than for a request path. The result shares
// nothing with the request or the Matcher.
func (m *Matcher) Explain(request Request) Explanation {
	request.Groups = slices.Clone(request.Groups)
	e := Explanation{Request: request}
	if m == nil {
		return e
	}
	e.Flow, e.Matched = m.Match(request)
	var winner *rankedSchema
	for i := range m.schemas {
		schema := &m.schemas[i]
		if schema.name == e.Flow.Schema {
			winner = schema
		}
		e.Verdicts = append(e.Verdicts, schema.verdict(&request, winner))
	}
	return e
}

// verdict needs the winner only if that is s or comes before it.
func (s *rankedSchema) verdict(request *Request, winner *rankedSchema) Verdict {
	v := Verdict{Schema: s.name, Precedence: s.precedence}
	i := slices.IndexFunc(s.rules, func(r Rule) bool { return r.matches(request) })
	var subject *Subject
	if i >= 0 {
		j := s.rules[i].matchingSubject(request)
		subject = &s.rules[i].Subjects[j]
		v.Subject = fmt.Sprintf("spec.rules[%d].subjects[%d]", i, j)
		v.Rule = fmt.Sprintf("spec.rules[%d].%s[%d]", i, targetsField(request), s.rules[i].matchingTarget(request))
	}
	switch {
	case s.ignored:
		v.Outcome, v.Reason = Ignored, fmt.Sprintf("the priority level %q does not exist", s.level)
	case i < 0 && s == winner:
		v.Outcome, v.Reason = WonByDefault, "no schema matches, so the server falls back on this one"
	case i < 0:
		v.Outcome, v.Reason = Unmatched, whyUnmatched(s.rules, request)
	case s == winner:
		v.Outcome, v.Reason = Won, fmt.Sprintf("%s (%s) and %s match", v.Subject, subject.describe(), v.Rule)
	case s.precedence == winner.precedence:
		v.Outcome, v.Reason = LostTie, fmt.Sprintf("matches, but %q has the same precedence and its name sorts first", winner.name)
	default:
		v.Outcome, v.Reason = Outranked, fmt.Sprintf("matches, but %q comes first with precedence %d", winner.name, winner.precedence)
	}
	return v
}

// whyUnmatched speaks only of the rules that cover the sender: those came closest.
func whyUnmatched(rules []Rule, request *Request) string {
	if len(rules) == 0 {
		return "it has no rules"
	}
	var reasons []string
	for i := range rules {
		rule := &rules[i]
		if rule.matchingSubject(request) < 0 {
			continue
		}
		var fields []string
		if request.IsResource {
			for _, r := range rule.ResourceRules {
				fields = append(fields, r.mismatch(request))
			}
		} else {
			for _, r := range rule.NonResourceRules {
				fields = append(fields, r.mismatch(request))
			}
		}
		if len(fields) == 0 {
			reasons = append(reasons, fmt.Sprintf("spec.rules[%d] has no %s", i, targetsField(request)))
		}
		for j, field := range fields {
			reasons = append(reasons, fmt.Sprintf("spec.rules[%d].%s[%d].%s %s", i, targetsField(request), j, field, mismatchText(field, request)))
		}
	}
	if len(reasons) == 0 {
		return "no subject matches"
	}
	return lists.JoinFirst(reasons, maxListed, "; ")
}

func mismatchText(field string, request *Request) string {
	if field == "clusterScope" {
		return "is false, and the request is in no namespace"
	}
	return fmt.Sprintf("does not cover %q", map[string]string{
		"verbs": request.Verb, "apiGroups": request.APIGroup, "resources": request.resourceEntry(),
		"namespaces": request.Namespace, "nonResourceURLs": request.Path,
	}[field])
}

func targetsField(request *Request) string {
	if request.IsResource {
		return "resourceRules"
	}
	return "nonResourceRules"
}

func (s *Subject) describe() string {
	switch s.Kind {
	case KindUser:
		return fmt.Sprintf("user %q", s.User.Name)
	case KindGroup:
		return fmt.Sprintf("group %q", s.Group.Name)
	}
	return fmt.Sprintf("service account %q", s.ServiceAccount.Namespace+"/"+s.ServiceAccount.Name)
}

// maxListed keeps a message to a length that people read.
const maxListed = 4

// printable quotes a schema's name unless it is a valid one, which cannot break a line.
func printable(name string) string {
	if names.IsDNSSubdomain(name) {
		return name
	}
	return strconv.Quote(name)
}

// String returns the request, its flow, and a table with a line for each schema.
// The text may change.
func (e Explanation) String() string {
	var text strings.Builder
	text.WriteString(e.Request.String())
	if e.Matched {
		fmt.Fprintf(&text, "\ngoes to schema %q, priority level %q, distinguisher %q", e.Flow.Schema, e.Flow.PriorityLevel, e.Flow.Distinguisher)
	} else {
		text.WriteString("\nmatches no schema")
	}
	if !e.Request.Classified() {
		text.WriteString("\n(in theory: the server picks no schema for this long-running request)")
	}
	// Writes to a strings.Builder cannot fail.
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, v := range e.Verdicts {
		_, _ = fmt.Fprintf(table, "\n%5d\t%s\t%s\t%s", v.Precedence, printable(v.Schema), v.Outcome, v.Reason)
	}
	_ = table.Flush()
	return text.String()
}
