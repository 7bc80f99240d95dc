package codec

import (
	"cmp"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/codec/split"
	"github.com/kuberules/kuberules/internal/codec/yamljson"
)

// maxHeld lets any list that fits a document state its type last.
const maxHeld = 2 * split.MaxDocument

var errLargeNonList = errors.New("the document has over 1 MiB of items, which were read as those of a list: give it the kind List")

// largeList turns the parts of a list into pieces.
type largeList struct {
	listType metav1.TypeMeta
	start    Position
	template string
	anchors  yamljson.Anchors

	// Items may lack their type, and the list's may follow them, as kubectl prints it.
	// So they are held back until it is known, or until there are too many.
	held []piece
	size int
}

// add takes the next part, and returns false once yield has.
func (l *largeList) add(chunk split.Chunk, yield func(piece) bool) bool {
	if chunk.Part == split.Head {
		*l = largeList{start: chunk.Start, template: helmSource(chunk.Text)}
	}
	p := piece{chunk: chunk, template: l.template}
	switch {
	case chunk.Part != split.Item:
		p.parsed = parse(chunk, asKubectl, &l.anchors)
		l.learnType(p.parsed)
	case !chunk.IsJSON && yamljson.MayUseAnchors(chunk.Text):
		p.parsed = parse(chunk, asKubectl, &l.anchors)
	}
	if chunk.Part == split.Tail {
		l.hideOpening(p.parsed)
	}

	const overhead = 256 // of a piece, however short its text
	l.held, l.size = append(l.held, p), l.size+len(chunk.Text)+overhead
	known := l.listType.APIVersion != "" && l.listType.Kind != ""
	if known || chunk.Part == split.Tail || l.size > maxHeld {
		return l.release(yield)
	}
	return true
}

// learnType keeps the first apiVersion and kind that the head and the tail state.
func (l *largeList) learnType(frame []*content) {
	for _, c := range frame {
		stated := identify(c.root, metav1.TypeMeta{})
		l.listType.APIVersion = cmp.Or(l.listType.APIVersion, stated.APIVersion)
		l.listType.Kind = cmp.Or(l.listType.Kind, stated.Kind)
	}
}

// release yields the pieces that were held back, and returns false once yield has.
func (l *largeList) release(yield func(piece) bool) bool {
	for i, p := range l.held {
		p.listType, l.held[i] = l.listType, piece{}
		if !yield(p) {
			return false
		}
	}
	l.held = l.held[:0]
	return true
}

// hideOpening puts the tail and its key "items", which are not in the file, at the list's start.
func (l *largeList) hideOpening(tail []*content) {
	for _, c := range tail {
		start, position := l.start, c.Position
		c.Position = func(offset int) Position {
			if offset <= len("{") {
				return start
			}
			return position(offset)
		}
	}
}

// frame opens the head or the tail of a large list.
func (o opener) frame(part split.Part, listType metav1.TypeMeta) bool {
	switch {
	case strings.HasSuffix(listType.Kind, "List"):
		return o.object(o.root, listType, 0)
	case part == split.Head:
		return true // The error is given once, after the items.
	}
	return o.items(o.root.Get("items"), listType, 0) && o.yield(o.bare(o.root, listType).fail("kind", errLargeNonList))
}
