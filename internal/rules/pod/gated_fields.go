package pod

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/names"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// These fields are behind [Gates]. Their rules apply only to an update of an
// object that was stored while the gate was on.

func (k *Checker) hostnameOverride(p *report.Path, name string) {
	const limit = 64
	if ptr.Deref(k.spec.SetHostnameAsFQDN, false) || k.spec.HostNetwork {
		k.Forbidden(p, "setHostnameAsFQDN and hostNetwork decide the host name themselves: remove them, or this")
	}
	if len(name) > limit {
		k.TooLong(p, len(name), limit)
	}
	k.DNSSubdomain(p, name)
}

func (k *Checker) stopSignal(p *report.Path, signal corev1.Signal) {
	switch {
	case k.spec.OS == nil:
		k.Forbidden(p, "signals depend on the system: set os.name on the pod")
	case k.runsOn(corev1.Windows):
		report.OneOf(k.Collector, p, signal, corev1.SIGKILL, corev1.SIGTERM)
	case k.runsOn(corev1.Linux) && !isLinuxSignal(string(signal)):
		k.Unsupported(p, string(signal), `use the name of a Linux signal, such as "SIGTERM"`)
	}
}

func isLinuxSignal(signal string) bool {
	const standard = "ABRT ALRM BUS CHLD CLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF PWR QUIT SEGV STKFLT " +
		"STOP SYS TERM TRAP TSTP TTIN TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ RTMIN RTMAX RTMIN+15"
	known := strings.Fields(standard)
	for n := 1; n <= 14; n++ {
		known = append(known, "RTMIN+"+strconv.Itoa(n), "RTMAX-"+strconv.Itoa(n))
	}
	name, ok := strings.CutPrefix(signal, "SIG")
	return ok && slices.Contains(known, name)
}

func (k *Checker) restartPolicy(p *report.Path, r role, c *corev1.Container) {
	switch {
	case r == initRole && isSidecar(c):
		k.forbid(p, "a sidecar always restarts", member{"restartPolicyRules", len(c.RestartPolicyRules) > 0})
	case r == initRole && c.RestartPolicy == nil: // the server overlooks its rules
	default:
		k.restartRules(p, c)
	}
}

func (k *Checker) restartRules(p *report.Path, c *corev1.Container) {
	const maxRules, maxCodes = 20, 255
	rules := c.RestartPolicyRules
	if c.RestartPolicy == nil && len(rules) > 0 {
		k.Required(p.Child("restartPolicy"), "restartPolicyRules need a policy to fall back on: give one")
	}
	report.NilOrOneOf(k.Collector, p.Child("restartPolicy"), c.RestartPolicy,
		corev1.ContainerRestartPolicyAlways, corev1.ContainerRestartPolicyOnFailure, corev1.ContainerRestartPolicyNever)
	if len(rules) > maxRules {
		k.TooMany(p.Child("restartPolicyRules"), len(rules), maxRules)
	}
	for i, rule := range rules {
		p := p.Child("restartPolicyRules").Index(i)
		report.OneOf(k.Collector, p.Child("action"), rule.Action, corev1.ContainerRestartRuleActionRestart)
		if rule.ExitCodes == nil {
			k.Required(p.Child("exitCodes"), "give the exit codes that the rule is for")
			continue
		}
		report.OneOf(k.Collector, p.Child("exitCodes").Child("operator"), rule.ExitCodes.Operator,
			corev1.ContainerRestartRuleOnExitCodesOpIn, corev1.ContainerRestartRuleOnExitCodesOpNotIn)
		if count := len(rule.ExitCodes.Values); count > maxCodes {
			k.TooMany(p.Child("exitCodes").Child("values"), count, maxCodes)
		}
	}
}

func (k *Checker) fileKeyRef(p *report.Path, ref *corev1.FileKeySelector) {
	if k.Present(p.Child("key"), ref.Key, "the key to read") {
		k.EnvName(p.Child("key"), ref.Key)
	}
	if k.Present(p.Child("volumeName"), ref.VolumeName, "the name of a volume") {
		k.DNSLabel(p.Child("volumeName"), ref.VolumeName)
	}
	if isEmptyDir, exists := k.emptyDirs()[ref.VolumeName]; !exists {
		k.NotFound(p.Child("volumeName"), ref.VolumeName, "name an emptyDir volume")
	} else if !isEmptyDir {
		k.Invalid(p.Child("volumeName"), ref.VolumeName, "name an emptyDir volume")
	}
	if k.Present(p.Child("path"), ref.Path, "the file's path in the volume") {
		k.noClimbing(p.Child("path"), ref.Path)
	}
}

// emptyDirs says of each volume, valid or not, whether it is an emptyDir.
func (k *Checker) emptyDirs() map[string]bool {
	if k.isEmptyDir == nil {
		k.isEmptyDir = map[string]bool{}
		for i := range k.spec.Volumes {
			v := &k.spec.Volumes[i]
			k.isEmptyDir[v.Name] = v.EmptyDir != nil || v.VolumeSource == corev1.VolumeSource{}
		}
		for i := range k.Claims {
			k.isEmptyDir[k.Claims[i].Name] = false
		}
	}
	return k.isEmptyDir
}

func (k *Checker) imageVolume(p *report.Path, source *corev1.ImageVolumeSource) {
	report.RequiredOneOf(k.Collector, p.Child("pullPolicy"), source.PullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
}

func (k *Checker) trustBundle(p *report.Path, bundle *corev1.ClusterTrustBundleProjection) {
	switch {
	case bundle.Name != nil && bundle.SignerName != nil:
		k.Invalid(p, *bundle.Name, "give name or signerName, not both")
	case bundle.Name != nil:
		k.Present(p.Child("name"), *bundle.Name, "the bundle's name")
		k.DNSSubdomain(p.Child("name"), (*bundle.Name)[strings.LastIndexByte(*bundle.Name, ':')+1:])
		if bundle.LabelSelector != nil {
			k.Invalid(p.Child("labelSelector"), "", "a name selects one bundle already: remove it")
		}
	case bundle.SignerName != nil:
		k.signerName(p.Child("signerName"), *bundle.SignerName)
		meta.Selector(k.Collector, p.Child("labelSelector"), bundle.LabelSelector)
	default:
		k.Required(p, "give name or signerName")
	}
	k.filePath(p.Child("path"), bundle.Path)
}

func (k *Checker) podCertificate(p *report.Path, certificate *corev1.PodCertificateProjection) {
	const hour, day = 3600, 24 * 3600
	k.signerName(p.Child("signerName"), certificate.SignerName)
	report.OneOf(k.Collector, p.Child("keyType"), certificate.KeyType, "RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519")
	if seconds := certificate.MaxExpirationSeconds; seconds != nil {
		k.InRange(p.Child("maxExpirationSeconds"), int64(*seconds), hour, 91*day)
	}
	files := 0
	for _, file := range []struct{ field, path string }{
		{"credentialBundlePath", certificate.CredentialBundlePath},
		{"keyPath", certificate.KeyPath},
		{"certificateChainPath", certificate.CertificateChainPath},
	} {
		if file.path != "" {
			files++
			k.filePath(p.Child(file.field), file.path)
		}
	}
	if files == 0 {
		k.Required(p, "give at least one of credentialBundlePath, keyPath or certificateChainPath")
	}
}

func (k *Checker) signerName(p *report.Path, name string) {
	const limit = 2*names.MaxSubdomain + names.MaxLabel + 2
	if !k.Present(p, name, "the signer's name") {
		return
	}
	domain, rest, _ := strings.Cut(name, "/")
	good := strings.Contains(domain, ".")
	for label := range strings.SplitSeq(domain, ".") {
		good = good && names.IsDNSLabel(label)
	}
	for label := range strings.SplitSeq(rest, ".") {
		good = good && names.IsDNSSubdomain(label)
	}
	if !good {
		k.Invalid(p, name, `use a domain and a name, as in "example.com/signer"`)
	}
	if strings.Count(name, "/") != 1 {
		return
	}
	if len(domain) > names.MaxSubdomain {
		k.TooLong(p, len(domain), names.MaxSubdomain)
	}
	if len(name) > limit {
		k.TooLong(p, len(name), limit)
	}
}
