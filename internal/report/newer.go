package report

import (
	"slices"

	"github.com/kuberules/kuberules/internal/release/newer"
)

// Newer returns the object's field at p that is above the k8s.io/api floor, or nil.
// T is its type in package newer's table.
func Newer[T any](c *Collector, p *Path) *T { return fieldAt[T](c.Newer, p) }

// OldNewer is [Newer] for the object that an update replaces.
func OldNewer[T any](c *Collector, p *Path) *T { return fieldAt[T](c.OldNewer, p) }

func fieldAt[T any](fields newer.Fields, p *Path) *T {
	if len(fields) == 0 {
		return nil
	}
	value, _ := fields[p.String()].Value.(*T)
	return value
}

// DropDisabledNewer drops the fields above the floor whose gates are off, and advises of each.
// It keeps those at or below the ungated paths.
func (c *Collector) DropDisabledNewer(ungated ...string) {
	for _, path := range c.Newer.Disabled(&c.Features, c.OldNewer) {
		if !slices.ContainsFunc(ungated, func(parent string) bool { return newer.Within(path, parent) }) {
			c.WarnDropped(Root(path), c.Newer[path].Gate)
			delete(c.Newer, path)
		}
	}
}
