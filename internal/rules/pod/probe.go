package pod

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

func (k *checker) probes(p *report.Path, c *corev1.Container) {
	k.restartProbe(p.Child("livenessProbe"), c.LivenessProbe)
	k.readinessProbe(p.Child("readinessProbe"), c.ReadinessProbe)
	k.restartProbe(p.Child("startupProbe"), c.StartupProbe)
}

// restartProbe checks a probe whose failure stops the container.
func (k *checker) restartProbe(p *report.Path, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	k.probe(p, probe)
	if cmp.Or(probe.SuccessThreshold, 1) != 1 {
		k.Invalid(p.Child("successThreshold"), probe.SuccessThreshold, "use 1: only a readiness probe can ask for more")
	}
	if seconds := probe.TerminationGracePeriodSeconds; seconds != nil && *seconds <= 0 {
		k.Invalid(p.Child("terminationGracePeriodSeconds"), *seconds, "use 1 or more")
	}
}

func (k *checker) readinessProbe(p *report.Path, probe *corev1.Probe) {
	if probe == nil {
		return
	}
	k.probe(p, probe)
	k.NotNegative(p.Child("successThreshold"), int64(probe.SuccessThreshold))
	if seconds := probe.TerminationGracePeriodSeconds; seconds != nil {
		k.Invalid(p.Child("terminationGracePeriodSeconds"), *seconds, "a readiness probe never stops a container: remove it")
	}
}

func (k *checker) probe(p *report.Path, probe *corev1.Probe) {
	switch k.oneMember(p,
		member{"exec", probe.Exec != nil},
		member{"httpGet", probe.HTTPGet != nil},
		member{"tcpSocket", probe.TCPSocket != nil},
		member{"grpc", probe.GRPC != nil},
	) {
	case "":
		k.Required(p, "give one of exec, httpGet, tcpSocket or grpc")
	case "grpc":
		k.PortNumber(p.Child("grpc").Child("port"), probe.GRPC.Port)
		mode := p.Child("grpc").Child("mode")
		report.NilOrOneOf(k.Collector, mode, report.Newer[string](k.Collector, mode), "Plaintext", "TLS")
	default:
		k.action(p, probe.Exec, probe.HTTPGet, probe.TCPSocket)
	}
	k.NotNegative(p.Child("initialDelaySeconds"), int64(probe.InitialDelaySeconds))
	k.NotNegative(p.Child("timeoutSeconds"), int64(probe.TimeoutSeconds))
	k.NotNegative(p.Child("periodSeconds"), int64(probe.PeriodSeconds))
	k.NotNegative(p.Child("failureThreshold"), int64(probe.FailureThreshold))
}

func (k *checker) lifecycle(p *report.Path, lifecycle *corev1.Lifecycle) {
	if lifecycle == nil {
		return
	}
	k.hook(p.Child("postStart"), lifecycle.PostStart)
	k.hook(p.Child("preStop"), lifecycle.PreStop)
	if lifecycle.StopSignal != nil {
		k.stopSignal(p.Child("stopSignal"), *lifecycle.StopSignal)
	}
}

func (k *checker) hook(p *report.Path, hook *corev1.LifecycleHandler) {
	if hook == nil {
		return
	}
	switch k.oneMember(p,
		member{"exec", hook.Exec != nil},
		member{"httpGet", hook.HTTPGet != nil},
		member{"tcpSocket", hook.TCPSocket != nil},
		member{"sleep", hook.Sleep != nil},
	) {
	case "":
		k.Required(p, "give one of exec, httpGet or sleep")
	case "sleep":
		k.sleep(p.Child("sleep").OddKey(report.NoField, "seconds"), hook.Sleep.Seconds)
	default:
		k.action(p, hook.Exec, hook.HTTPGet, hook.TCPSocket)
	}
}

func (k *checker) sleep(p *report.Path, seconds int64) {
	grace := ptr.Deref(k.spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	switch {
	case seconds == 0 && !k.allows(feature.PodLifecycleSleepActionAllowZero, zeroSleep):
		k.Invalid(p, seconds, "this cluster takes no sleep of 0 seconds: use 1 or more, or remove the hook")
	case seconds < 0 || seconds > grace:
		k.Invalid(p, seconds, "sleep from 0 seconds to terminationGracePeriodSeconds, which is %d", grace)
	}
}

// action checks the first that is set of what probes and hooks have in common.
func (k *checker) action(p *report.Path, exec *corev1.ExecAction, get *corev1.HTTPGetAction, tcp *corev1.TCPSocketAction) {
	switch {
	case exec != nil:
		if len(exec.Command) == 0 {
			k.Required(p.Child("exec").Child("command"), "give the command to run")
		}
	case get != nil:
		k.httpGet(p.Child("httpGet"), get)
	case tcp != nil:
		k.PortNumberOrName(p.Child("tcpSocket").Child("port"), tcp.Port)
	}
}

func (k *checker) httpGet(p *report.Path, get *corev1.HTTPGetAction) {
	k.PortNumberOrName(p.Child("port"), get.Port)
	report.EmptyOrOneOf(k.Collector, p.Child("scheme"), get.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	for i, header := range get.HTTPHeaders {
		k.HeaderName(p.Child("httpHeaders").OddIndex(report.NoIndex, i), header.Name)
	}

	protocol := report.Newer[string](k.Collector, p.Child("protocol"))
	if report.NilOrOneOf(k.Collector, p.Child("protocol"), protocol, "HTTP1", "HTTP2"); ptr.Deref(protocol, "") != "HTTP2" {
		return
	}
	if cmp.Or(get.Scheme, corev1.URISchemeHTTP) != corev1.URISchemeHTTP {
		k.Invalid(p.Child("protocol"), *protocol, `the node speaks HTTP2 only without TLS: use the scheme "HTTP", or remove this`)
	}
	if get.Host != "" {
		k.Invalid(p.Child("host"), get.Host, "a request in HTTP2 always goes to the pod itself: remove the host")
	}
}
