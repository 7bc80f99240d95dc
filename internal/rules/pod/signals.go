package pod

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/internal/report"
)

func (k *checker) stopSignal(p *report.Path, signal corev1.Signal) {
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
