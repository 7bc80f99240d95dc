package request

import (
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// part returns the rules of a subresource that is neither the status nor the scale, or nil.
func (r *Request) part() *rules.Part[rules.Object] {
	return r.Object.Kind.Rules.Parts[r.Subresource]
}

// preparePart takes back all but the part that the request can write.
func (r *Request) preparePart(part *rules.Part[rules.Object]) {
	r.Default()
	sent, kept := r.Object, r.Old.DeepCopy()
	if part.Copy(kept.Typed, sent.Typed); part.WritesMetadata {
		*meta.Of(kept.Typed) = *meta.Of(sent.Typed)
	}
	if part.Path != "" {
		kept.Newer.Replace(part.Path, sent.Newer)
	}
	r.Object = kept
	r.c.Newer, r.c.OldNewer = kept.Newer, r.Old.Newer
	r.c.DropDisabledNewer()
	part.Prepare(&r.c, kept.Typed, r.Old.Typed)
}
