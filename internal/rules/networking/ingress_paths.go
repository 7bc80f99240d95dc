package networking

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

func (lenient leniency) paths(c *report.Collector, p *report.Path, paths []networkingv1.HTTPIngressPath) {
	if len(paths) == 0 {
		c.Required(p, "give at least one path, or remove http")
	}
	pathTypes := [...]networkingv1.PathType{networkingv1.PathTypeExact, networkingv1.PathTypePrefix, networkingv1.PathTypeImplementationSpecific}
	for i := range paths {
		path, p := &paths[i], p.Index(i)
		if path.PathType == nil {
			c.Required(p.Child("pathType"), "use %s", report.Choices(pathTypes[:]...))
			continue
		}
		report.OneOf(c, p.Child("pathType"), *path.PathType, pathTypes[:]...)
		switch *path.PathType {
		case networkingv1.PathTypeExact, networkingv1.PathTypePrefix:
			absolute(c, p.Child("path"), path.Path)
			normalized(c, p.Child("path"), path.Path)
		case networkingv1.PathTypeImplementationSpecific:
			if path.Path != "" {
				absolute(c, p.Child("path"), path.Path)
			}
		}
		lenient.backend(c, p.Child("backend"), &path.Backend)
	}
}

func absolute(c *report.Collector, p *report.Path, path string) {
	if !strings.HasPrefix(path, "/") {
		c.Invalid(p, path, `start the path with "/"`)
	}
}

// normalized refuses what a proxy would have resolved before it compares paths.
func normalized(c *report.Collector, p *report.Path, path string) {
	for _, part := range [...]string{"//", "/./", "/../", "%2f", "%2F"} {
		if strings.Contains(path, part) {
			c.Invalid(p, path, "write the path without %q", part)
		}
	}
	if strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..") {
		c.Invalid(p, path, `write the path without a final "." or ".."`)
	}
}

func (lenient leniency) backend(c *report.Collector, p *report.Path, backend *networkingv1.IngressBackend) {
	switch {
	case (backend.Service == nil) == (backend.Resource == nil):
		c.Invalid(p, field.OmitValueType{}, "give either a service or a resource")
	case backend.Service != nil:
		lenient.serviceBackend(c, p, backend.Service)
	default:
		typedReference(c, p.Child("resource"), backend.Resource)
	}
}

// serviceBackend takes the path of the backend, where the server reports some faults of the port.
func (lenient leniency) serviceBackend(c *report.Collector, backend *report.Path, service *networkingv1.IngressServiceBackend) {
	p := backend.Child("service")
	if c.Present(p.Child("name"), service.Name, "the name of a Service") {
		c.ServiceName(p.Child("name"), service.Name, lenient.serviceNames)
	}
	switch port, p := service.Port, p.Child("port"); {
	case port.Name != "" && port.Number != 0:
		c.Invalid(p.ReportedAt(backend), field.OmitValueType{}, "the service's port has a name and a number: keep one")
	case port.Name != "":
		c.PortName(p.Child("name"), port.Name)
	case port.Number != 0:
		c.PortNumber(p.Child("number"), port.Number)
	default:
		c.Required(p.ReportedAt(backend), "give the name or the number of the service's port")
	}
}

func typedReference(c *report.Collector, p *report.Path, resource *corev1.TypedLocalObjectReference) {
	if resource.APIGroup != nil {
		c.DNSSubdomain(p.Child("apiGroup"), *resource.APIGroup)
	}
	c.RequiredPathSegment(p.Child("kind"), resource.Kind, "the kind of the resource")
	c.RequiredPathSegment(p.Child("name"), resource.Name, "the name of the resource")
}
