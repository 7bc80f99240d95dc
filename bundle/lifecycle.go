package bundle

import (
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/value/rawjson"
)

// lifecycle is what an object's annotations tell the tool that deploys it.
type lifecycle struct {
	// hook lists the events at which Helm makes the object. It is empty for any other object.
	hook string
	// hookStays is set for a hook that Helm deletes neither before it makes it, nor after it has succeeded.
	hookStays bool
	// recreated is set if the tool never updates the object: it makes it anew, or leaves it alone.
	recreated bool
	// kept is set if the tool leaves the object in the cluster when the install drops it.
	kept bool
	// forced is set if the tool deletes and creates the object where the server refuses an update.
	forced bool
	// argoHook is set for a hook of Argo CD, and skipped if Argo CD or Flux never applies the object.
	argoHook, skipped bool
}

const helmHook, helmHookPolicy, helmPolicy = "helm.sh/hook", "helm.sh/hook-delete-policy", "helm.sh/resource-policy"

func lifecycleOf(doc *codec.Document) lifecycle {
	metadata := rawjson.Of(doc.JSON()).Get("metadata")
	annotations := metadata.Get("annotations")
	l := lifecycle{hook: annotations.Get(helmHook).Text(), kept: listsAny(annotations.Get(helmPolicy).Text(), "keep")}
	// Helm never deletes what a chart has in its folder crds.
	l.kept = l.kept || isDefinition(doc) && strings.Contains(doc.Template(), "/crds/") && !strings.Contains(doc.Template(), "/templates/")
	if l.hook != "" {
		policy := annotations.Get(helmHookPolicy).Text()
		l.kept = true
		l.hookStays = policy != "" && !listsAny(policy, "before-hook-creation", "hook-succeeded")
	}
	return l.withGitOps(metadata)
}

// collidesWith reports whether Helm, on an upgrade, finds the old hook still in the place of this one.
func (l lifecycle) collidesWith(old lifecycle) bool {
	return l.hookStays && listsAny(l.hook, "pre-upgrade", "post-upgrade") &&
		old.hookStays && listsAny(old.hook, "pre-install", "post-install", "pre-upgrade", "post-upgrade")
}

// listsAny reports whether a list with commas has one of the words, in any case.
func listsAny(list string, words ...string) bool {
	for item := range strings.SplitSeq(list, ",") {
		if slices.Contains(words, strings.ToLower(strings.TrimSpace(item))) {
			return true
		}
	}
	return false
}
