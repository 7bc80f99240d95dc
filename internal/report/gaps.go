package report

import "github.com/kuberules/kuberules/internal/release/newer"

// Gap is an element that the server has taken out of a list before it validates.
type Gap struct {
	list  string
	index int
}

// Removed notes that an element has been taken out of the list at p. The newer fields of
// later elements move up with them, and ObjectPaths go on counting in the list as it was sent.
func (c *Collector) Removed(p *Path, index int) {
	list := p.String()
	c.Newer.RemoveElement(list, index)
	c.Gaps = append(c.Gaps, Gap{list, index})
}

// spell returns p as findings have it.
func (c *Collector) spell(p *Path) string {
	text := p.spell(c.ObjectPaths)
	for i := len(c.Gaps) - 1; i >= 0 && c.ObjectPaths; i-- {
		text = newer.Renumber(text, c.Gaps[i].list, c.Gaps[i].index, +1)
	}
	return text
}
