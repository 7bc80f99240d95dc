package newer

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/release/feature"
)

// Plan leads from a struct to the table's fields in it, past everything else. Nil
// is the plan of a struct that has none.
type Plan struct {
	members []member
	// holdsNewer is set if the k8s.io/api of this build has a field above the floor here.
	holdsNewer bool
}

// member is a field of a struct that has rows, or leads to some.
type member struct {
	name string
	// index is nil if the k8s.io/api of this build lacks the field.
	index []int
	rows  []row
	next  *Plan
}

// PlanOf returns the plan of a struct. It is worth keeping.
func PlanOf(t reflect.Type) *Plan { return planner{table(), map[reflect.Type]*Plan{}}.plan(t) }

// FieldsOf returns the names of the fields of a struct that not every release has.
func FieldsOf(holder reflect.Type) (names []string) {
	for _, r := range table() {
		if r.holder == holder {
			names = append(names, r.name)
		}
	}
	return names
}

type planner struct {
	rows []row
	done map[reflect.Type]*Plan
}

func (b planner) plan(t reflect.Type) *Plan {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	plan, done := b.done[t]
	if done || t.Kind() != reflect.Struct {
		return plan
	}
	b.done[t] = nil // a type that holds itself, such as a JSON schema, has no rows at the second level
	if members := b.members(t, nil); len(members) > 0 {
		plan = &Plan{members, slices.ContainsFunc(members, member.holdsNewer)}
	}
	b.done[t] = plan
	return plan
}

// members returns those of t, which is inlined at index in the planned struct.
func (b planner) members(t reflect.Type, index []int) []member {
	var members []member
	at := func(name string) *member {
		i := slices.IndexFunc(members, func(m member) bool { return m.name == name })
		if i < 0 {
			i, members = len(members), append(members, member{name: name})
		}
		return &members[i]
	}
	for _, r := range b.rows {
		if r.holder == t {
			m := at(r.name)
			m.rows = append(m.rows, r)
		}
	}
	for i := range t.NumField() {
		field, index := t.Field(i), append(slices.Clone(index), i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		listed := slices.ContainsFunc(members, func(m member) bool { return m.name == name })
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			members = append(members, b.members(field.Type, index)...)
		case name != "" && (listed || b.plan(field.Type) != nil):
			m := at(name)
			m.index, m.next = index, b.plan(field.Type)
		}
	}
	return members
}

func (m member) holdsNewer() bool {
	return m.index != nil && (m.above() || (m.next != nil && m.next.holdsNewer))
}

func (m member) above() bool { return len(m.rows) > 0 && m.rows[0].value != nil }

// in returns the member's row in a release, which is the zero row if it has none,
// and whether the release knows the member.
func (m member) in(on *feature.Set) (_ row, known bool) {
	for _, r := range m.rows {
		if on.On(r.known) {
			return r, true
		}
	}
	return row{}, len(m.rows) == 0
}
