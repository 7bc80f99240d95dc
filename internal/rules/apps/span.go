package apps

// span is the ordinals from first up to, and without, end.
type span struct{ first, end int64 }

func (s span) size() int64 { return max(s.end-s.first, 0) }

func (s span) within(other span) span { return span{max(s.first, other.first), min(s.end, other.end)} }

// without returns what the others leave of s, in ascending order.
func (s span) without(others ...span) []span {
	switch {
	case s.size() == 0:
		return nil
	case len(others) == 0:
		return []span{s}
	case others[0].size() == 0:
		return s.without(others[1:]...)
	}
	below, above := span{s.first, min(s.end, others[0].first)}, span{max(s.first, others[0].end), s.end}
	return append(below.without(others[1:]...), above.without(others[1:]...)...)
}
