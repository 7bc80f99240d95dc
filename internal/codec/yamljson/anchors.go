package yamljson

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuberules/kuberules/internal/codec/place"
)

// Anchors carries anchors from one part of a document to the later ones, and holds all
// parts together to the limits on aliases. The zero value has none.
type Anchors struct {
	named map[string]*yaml.Node
	held  int // the nodes that named has kept alive
	spent expansion
}

// MayUseAnchors reports whether text may set or use an anchor. If not, it needs no Anchors.
func MayUseAnchors(text []byte) bool {
	return bytes.IndexByte(text, '&') >= 0 || bytes.IndexByte(text, '*') >= 0
}

// convert parses t as the second element of a sequence. The first defines the earlier
// anchors that t may use, without content: the parser cannot be handed any.
func (a *Anchors) convert(t *place.Text) ([]Document, *place.Error) {
	const linesBefore = 2
	wrapped := "- [" + a.standIns(t.Bytes) + "]\n-\n " + strings.ReplaceAll(string(t.Bytes), "\n", "\n ")
	roots, err := parseYAML([]byte(wrapped))
	if err != nil || len(roots) != 1 || len(roots[0].Content) != 2 {
		return convertAny(t)
	}
	for _, standIn := range roots[0].Content[0].Content {
		*standIn = *a.named[standIn.Anchor]
	}
	root := roots[0].Content[1]
	a.adopt(root, false, func(n *yaml.Node) {
		at := t.Start.Plus(n.Line-linesBefore, n.Column-1)
		n.Line, n.Column = at.Line, at.Column
	})
	if a.held > maxEntries {
		a.named = nil
		return nil, &place.Error{Position: t.Start, Err: errTooDense}
	}
	doc, fault := convert(root, place.First(), &a.spent)
	if fault != nil {
		return nil, fault
	}
	return []Document{doc}, nil
}

// standIns returns "&a ,&b ," for the known anchors whose names follow an asterisk in text.
func (a *Anchors) standIns(text []byte) string {
	var list strings.Builder
	listed := map[string]bool{}
	for rest := range bytes.SplitSeq(text, []byte("*")) {
		if end := bytes.IndexAny(rest, whitespace+",:]}"); end >= 0 {
			rest = rest[:end]
		}
		if name := string(rest); a.named[name] != nil && !listed[name] {
			listed[name] = true
			list.WriteString("&" + name + " ,")
		}
	}
	return list.String()
}

// adopt moves n and all below it to their places in the file, and keeps the anchored ones.
func (a *Anchors) adopt(n *yaml.Node, kept bool, move func(*yaml.Node)) {
	move(n)
	if n.Anchor != "" {
		if a.named == nil {
			a.named = map[string]*yaml.Node{}
		}
		a.named[n.Anchor], kept = n, true
	}
	if kept {
		a.held++
	}
	for _, child := range n.Content {
		a.adopt(child, kept, move)
	}
}
