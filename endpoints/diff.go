package endpoints

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// Equal reports whether a and b have the same targets, and the same addresses
// without ports. Order, grouping, repeats, the spelling of an IP and a defaulted
// protocol make no difference; readiness and every other field of a [Target] do.
// An invalid address or port is compared as it is written. Nil equals empty.
func Equal(a, b []Subset) bool {
	for range newGrid(slices.Concat(a, b), byAllFields()).differences(len(a)) {
		return false
	}
	return true
}

// Changes is the result of [Diff]. Each list is sorted by port (name, number, protocol),
// then by IP, and is nil when empty.
type Changes struct {
	Added, Removed []Target
	// Readiness holds the targets of which only Ready changed, with its new value.
	Readiness []Target
}

// Diff returns how the set of targets changes from before to after. It finds
// nothing exactly when the two are [Equal], and changes neither.
//
// A target whose hostname, node or targetRef changes is removed and added. An
// address of a subset without ports counts as a target with port 0 and no
// protocol. An address that is both ready and not ready is two targets.
//
// The error wraps a *field.Error for the first invalid field.
func Diff(before, after []Subset) (Changes, error) {
	if err := checkSubsets(before); err != nil {
		return Changes{}, fmt.Errorf("before: %w", err)
	}
	if err := checkSubsets(after); err != nil {
		return Changes{}, fmt.Errorf("after: %w", err)
	}
	g := newGrid(slices.Concat(before, after), byAllFields())

	var cells []difference // of single values, no longer of classes
	for d := range g.differences(len(before)) {
		for _, p := range g.ports.classes[d.port] {
			for _, a := range g.addresses.classes[d.address] {
				cells = append(cells, difference{port: p, address: a, before: d.before, after: d.after})
			}
		}
	}
	slices.SortFunc(cells, func(x, y difference) int { return cmp.Or(x.port-y.port, x.address-y.address) })

	var changes Changes
	for _, d := range cells {
		a, p := *g.addresses.values[d.address], *g.ports.values[d.port]
		gained, lost := d.after&^d.before, d.before&^d.after
		if gained != 0 && lost != 0 {
			changes.Readiness = appendTargets(changes.Readiness, a, p, gained)
			continue
		}
		changes.Added = appendTargets(changes.Added, a, p, gained)
		changes.Removed = appendTargets(changes.Removed, a, p, lost)
	}
	return changes, nil
}

func appendTargets(targets []Target, a address, p port, as listing) []Target {
	if as&listedReady != 0 {
		targets = append(targets, newTarget(a, p, true))
	}
	if as&listedNotReady != 0 {
		targets = append(targets, newTarget(a, p, false))
	}
	return targets
}

// A difference is a cell of a grid on which two lists of subsets disagree.
type difference struct {
	port, address int
	before, after listing
}

// differences compares the grid's first n subsets with the rest, class by class.
func (g *grid) differences(n int) iter.Seq[difference] {
	return func(yield func(difference) bool) {
		before, after := g.newColumn(), g.newColumn()
		for portClass, subsets := range g.subsetsOf {
			split, _ := slices.BinarySearch(subsets, n)
			g.fill(&before, subsets[:split])
			g.fill(&after, subsets[split:])
			for _, class := range before.classes {
				was, is := before.listings[class], after.listings[class]
				if was != is && !yield(difference{portClass, class, was, is}) {
					return
				}
			}
			for _, class := range after.classes {
				if before.listings[class] == 0 && !yield(difference{portClass, class, 0, after.listings[class]}) {
					return
				}
			}
		}
	}
}
