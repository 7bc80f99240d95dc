package standard

import (
	"crypto/x509"
	"encoding/pem"
	"strings"
	"sync"

	certificatesv1 "k8s.io/api/certificates/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/rules"
	"github.com/kuberules/kuberules/internal/rules/meta"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/value/lists"
)

type (
	signingRequest   = certificatesv1.CertificateSigningRequest
	signingCondition = certificatesv1.CertificateSigningRequestCondition
)

// signingKind is the entry of CertificateSigningRequest. Only a cluster has it, as such an object says who has sent it.
var signingKind = sync.OnceValue(func() *kinds.Kind {
	return kinds.NewTyped(certificatesv1.SchemeGroupVersion.String(), "CertificateSigningRequest", "certificatesigningrequests", rules.Kind[*signingRequest]{
		Meta: meta.Kind{Name: meta.PathSegment, BareFinalizers: true, BareFinalizersOnUpdate: true}.Always,
		Write: rules.Write[*signingRequest]{
			Prepare: func(_ *report.Collector, obj, old *signingRequest) {
				if old != nil {
					obj.Spec = *old.Spec.DeepCopy()
				}
			},
			Validate: validateSigningSpec,
		},
		Status: &rules.Status[*signingRequest]{
			Copy: func(to, from *signingRequest) { to.Status = from.Status }, Prepare: keepDecision, Validate: validateUndecided,
		},
		Parts: map[string]*rules.Part[*signingRequest]{"approval": {
			Copy:           func(to, from *signingRequest) { to.Status.Conditions = from.Status.Conditions },
			WritesMetadata: true, Unowned: []string{"spec", "status.certificate"}, Validate: validateSigningStatus,
		}},
	}, 0)
})

func validateSigningSpec(c *report.Collector, obj, _ *signingRequest) {
	spec, p := &obj.Spec, report.Root("spec")
	if !isSigningRequest(spec.Request) {
		c.Invalid(p.Child("request"), field.OmitValueType{}, "give a signed CERTIFICATE REQUEST in PEM")
	}
	if len(spec.Usages) == 0 {
		c.Required(p.Child("usages"), "name what the certificate is for, such as \"client auth\"")
	}
	for i, usage := range spec.Usages {
		report.OneOf(c, p.Child("usages").Index(i), usage, keyUsages()...)
	}
	var seen lists.Seen[certificatesv1.KeyUsage]
	for i, usage := range spec.Usages {
		if seen.Again(usage) {
			c.Duplicate(p.Child("usages").Index(i), string(usage), "list each usage once")
		}
	}
	domain, path, _ := strings.Cut(spec.SignerName, "/")
	valid := strings.Contains(domain, ".") && len(validation.IsDNS1123Subdomain(domain))+len(validation.IsDNS1123Subdomain(path)) == 0
	if c.Present(p.Child("signerName"), spec.SignerName, "the name of a signer") && (!valid || spec.SignerName == "kubernetes.io/legacy-unknown") {
		c.Invalid(p.Child("signerName"), spec.SignerName, `name a signer with its domain, as in "example.com/signer"`)
	}
	if seconds := spec.ExpirationSeconds; seconds != nil && *seconds < 600 {
		c.Invalid(p.Child("expirationSeconds"), *seconds, "use 600 or more")
	}
}

func isSigningRequest(data []byte) bool {
	block, _ := pem.Decode(data)
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		return false
	}
	parsed, err := x509.ParseCertificateRequest(block.Bytes)
	return err == nil && parsed.CheckSignature() == nil
}

func keyUsages() []certificatesv1.KeyUsage {
	return []certificatesv1.KeyUsage{
		"any", "cert sign", "client auth", "code signing", "content commitment", "crl sign", "data encipherment", "decipher only",
		"digital signature", "email protection", "encipher only", "ipsec end system", "ipsec tunnel", "ipsec user", "key agreement",
		"key encipherment", "microsoft sgc", "netscape sgc", "ocsp signing", "s/mime", "server auth", "signing", "timestamping",
	}
}

// completeSigning names the sender of a new request, and dates the conditions that have no time.
func completeSigning(s *server.Server, r *request.Request) error {
	obj := r.Object.Typed.(*signingRequest)
	if r.Op == request.Create {
		spec := &obj.Spec
		spec.Username, spec.UID, spec.Groups, spec.Extra = "", "", nil, map[string]certificatesv1.ExtraValue{}
		if user := r.Env.User; user != nil {
			spec.Username, spec.UID, spec.Groups = user.Username, user.UID, user.Groups
			for key, values := range user.Extra {
				spec.Extra[key] = certificatesv1.ExtraValue(values)
			}
		}
		return nil
	}
	before := conditionsOf(r.Old.Typed.(*signingRequest))
	for i := range obj.Status.Conditions {
		condition, since := &obj.Status.Conditions[i], s.Timestamp()
		if was := before[condition.Type]; was != nil && was.Status == condition.Status {
			since = was.LastTransitionTime
		}
		rules.Fill(&condition.LastUpdateTime, s.Timestamp())
		rules.Fill(&condition.LastTransitionTime, since)
	}
	return nil
}
