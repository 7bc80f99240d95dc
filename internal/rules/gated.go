package rules

import (
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
	"github.com/kuberules/kuberules/internal/report"
)

// DefaultNewer fills in the field at p, which is above the k8s.io/api floor. An update needs
// it for the old object too, which the server defaults on reading.
func DefaultNewer[T any](fields *newer.Fields, p *report.Path, gate feature.Feature, value T) {
	path := p.String()
	if _, set := (*fields)[path]; !set {
		fields.Add(path, newer.Field{Value: ptr.To(value), Gate: gate})
	}
}

// DropDisabled clears the field at p, with advice, if its gate is off and the old object does not have it.
func DropDisabled[T any](c *report.Collector, p *report.Path, gate feature.Feature, field **T, old *T) {
	if *field != nil && old == nil && !c.On(gate) {
		c.WarnDropped(p, gate)
		*field = nil
	}
}
