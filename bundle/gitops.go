package bundle

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/value/rawjson"
)

const (
	argoHook       = "argocd.argoproj.io/hook"
	argoHookPolicy = "argocd.argoproj.io/hook-delete-policy"
	argoOptions    = "argocd.argoproj.io/sync-options"
	fluxPrefix     = "kustomize.toolkit.fluxcd.io/"
)

// fluxPolicies are those of an object, by name. Each may be a label or an annotation.
type fluxPolicies map[string][]string

func fluxPoliciesOf(metadata rawjson.Value) fluxPolicies {
	policies := fluxPolicies{}
	if !bytes.Contains(metadata.Bytes(), []byte(path.Dir(fluxPrefix))) {
		return policies
	}
	for _, part := range []string{"annotations", "labels"} {
		for key, value := range metadata.Get(part).Members() {
			if name, is := strings.CutPrefix(key.Text(), fluxPrefix); is {
				policies[name] = append(policies[name], value.Text())
			}
		}
	}
	return policies
}

func (f fluxPolicies) has(policy, value string) bool {
	return slices.ContainsFunc(f[policy], func(given string) bool { return listsAny(given, value) })
}

// withGitOps adds what an object tells Argo CD and Flux.
func (l lifecycle) withGitOps(metadata rawjson.Value) lifecycle {
	annotations, flux := metadata.Get("annotations"), fluxPoliciesOf(metadata)
	hook, policy, options := annotations.Get(argoHook).Text(), annotations.Get(argoHookPolicy).Text(), annotations.Get(argoOptions).Text()

	l.skipped = listsAny(hook, "skip") || flux.has("ssa", "ignore")
	l.argoHook = hook != "" && !l.skipped
	l.forced = listsAny(options, "force=true") || flux.has("force", "enabled")
	paused := flux.has("reconcile", "disabled")
	l.recreated = l.recreated || paused || flux.has("ssa", "ifnotpresent") ||
		l.argoHook && (policy == "" || listsAny(policy, "beforehookcreation", "hooksucceeded"))
	l.kept = l.kept || l.skipped || l.argoHook || paused || listsAny(options, "prune=false") || flux.has("prune", "disabled")
	return l
}

// forceUpdate takes the remarks about an update. If it is refused and the object is marked
// for it, the tool deletes the old one instead, and creates the new.
func (r *run) forceUpdate(v *verdict, old *oldObject, remarks []remark) []remark {
	i := slices.IndexFunc(remarks, func(m remark) bool { return m.rule == ruleUpdateRefused })
	if i < 0 || !v.lifecycle.forced {
		return remarks
	}
	field := remarks[i].field
	note := remark{severity: Note, rule: noteRecreated, field: field, message: "the server refuses this change, so the object is deleted and created again, as its annotation asks"}
	return slices.Concat(v.pending.errors, []remark{note}, destroyedClaims(field, "creating this object again", r.old.deletionOf(old).DestroyedClaims))
}
