package pod

import (
	"strings"

	"github.com/kuberules/kuberules/internal/report"
)

// member is one field of a struct in which at most one may be set.
type member struct {
	name string
	set  bool
}

// oneMember returns the first member that is set, or "", and forbids the others.
func (k *checker) oneMember(p *report.Path, members ...member) string {
	first := ""
	for _, m := range members {
		switch {
		case !m.set:
		case first == "":
			first = m.name
		default:
			k.Forbidden(p.Odd(report.SecondMember(m.name)), "%s is set already: keep only one of the two", first)
		}
	}
	return first
}

// forbid reports each member that is set.
func (k *checker) forbid(p *report.Path, reason string, members ...member) {
	for _, m := range members {
		if m.set {
			k.Forbidden(p.Child(m.name), "%s: remove it", reason)
		}
	}
}

// require reports each member that is not set.
func (k *checker) require(p *report.Path, members ...member) {
	for _, m := range members {
		if !m.set {
			k.Required(p.Child(m.name), "give a value for %s", m.name)
		}
	}
}

// setNames returns the names of the members that are set, as in "a and b".
func setNames(members ...member) string {
	var set []string
	for _, m := range members {
		if m.set {
			set = append(set, m.name)
		}
	}
	return strings.Join(set, " and ")
}

func countSet(members ...member) int {
	count := 0
	for _, m := range members {
		if m.set {
			count++
		}
	}
	return count
}
