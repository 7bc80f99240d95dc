package pod

import (
	"strings"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// inDomain reports whether name is domain, or lies under it.
func inDomain(name, domain string) bool {
	rest, ok := strings.CutSuffix(name, domain)
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

// prefixedName requires a qualified name that has a domain.
func (k *checker) prefixedName(p *report.Path, name string) {
	if k.Present(p, name, `a name under a domain, such as "example.com/name"`) {
		if k.QualifiedName(p, name); names.IsQualifiedName(name) && !strings.Contains(name, "/") {
			k.Invalid(p, name, `put a domain in front, as in "example.com/%s"`, name)
		}
	}
}

// notKubernetesDomain refuses a name under one of Kubernetes' domains.
func (k *checker) notKubernetesDomain(p *report.Path, name string) {
	domain, _, _ := strings.Cut(name, "/")
	if lower := strings.ToLower(domain); inDomain(lower, "kubernetes.io") || inDomain(lower, "k8s.io") {
		k.Invalid(p, name, "this name starts with %q, which only Kubernetes may use: start it with a domain of your own", domain)
	}
}
