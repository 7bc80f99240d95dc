package mutate

import (
	"math"
	"reflect"
	"strings"
)

// numbers are near the limits of rules, and of int32.
func numbers() []int64 {
	return []int64{0, 0, 1, 2, 30, 80, 100, 255, 511, 600, 3600, 10000, 65535, 7862400, math.MaxInt32, 1 << 32}
}

func quantities() []string {
	return strings.Fields("0 1 2 -1 1m 100m 1500m 0.0001 1.00001 1k 1Ki 1Mi 2Mi 3Mi 4Mi 1Gi 1G 1e3 9P 10P 7Ei 1E 1e30 -2Mi")
}

// words are values with a meaning in Kubernetes that the recordings may lack, by
// the name of the field or of the type that they belong in.
func words(name string) []string {
	return strings.Fields(map[string]string{
		"Annotations": `pod.alpha.kubernetes.io/init-container-statuses pod.beta.kubernetes.io/init-container-statuses
			scheduler.alpha.kubernetes.io/preferAvoidPods scheduler.alpha.kubernetes.io/node-selector kubernetes.io/egress-bandwidth
			container.seccomp.security.alpha.kubernetes.io/setup container.apparmor.security.beta.kubernetes.io/setup
			endpoints.kubernetes.io/over-capacity endpoints.beta.kubernetes.io/hostnames-map volume.beta.kubernetes.io/storage-class
			volume.beta.kubernetes.io/mount-options`,
		"Labels":       "endpoints.kubernetes.io/managed-by endpoint-controller k j app",
		"NodeSelector": "beta.kubernetes.io/metadata-proxy-ready kubernetes.io/hostname node-role.kubernetes.io/control-plane",
		"Key":          "k j role node-role.kubernetes.io/master beta.kubernetes.io/os volume.alpha.kubernetes.io/node-affinity",
		"ResourceName": `cpu memory ephemeral-storage storage pods services secrets configmaps resourcequotas services.nodeports
			services.loadbalancers limits.cpu limits.memory requests.storage requests.hugepages-2Mi hugepages-2Mi hugepages-1Gi
			hugepages-1e3 hugepages-1.5 hugepages-a/b hugepages-2Mi/x example.com/gpu kubernetes.io/x deviceclass.resource.kubernetes.io/gpu`,
		"Name": `kernel.shm kernel.msg kernel.shmall kernel.shmmni kernel.shm_rmid_forced kernel.shm_next_id kernel.msgmnb
			kernel.msgmni kernel.msg_next_id kernel.sem_next_id kernel/sem fs.mqueue fs/mqueue/x fs.mqueue/x net net.* kernel.shm*
			app setup vol data example.com:signer:name`,
		"SignerName": "example.com/s kubernetes.io/s example/s example.com/a.b example.com/ example.com/a/b",
		"KeyType":    "RSA3072 RSA4096 ECDSAP256 ECDSAP384 ECDSAP521 ED25519 RSA2048",
		"Signal":     "SIGKILL SIGTERM SIGRTMIN SIGRTMIN+15 SIGRTMIN+16 SIGRTMAX-14 SIGRTMAX-15 SIGRTMAX SIGCLD SIGIOT SIGEMT",
		"IP":         "0.0.0.0 ::ffff:0.0.0.0 224.0.0.251 224.0.1.1 ff01::1 ff02::1 febf::1 fec0::1 169.254.0.0 ::ffff:a01:203 1.2.3 ::1.2.3.4 0::00001",
		"Image": `localhost/app localhost:latest docker.io/app index.docker.io/app:latest a.b:1/c a:b/c a.b:x/c:latest A/b app@sha256
			app:latest:latest app/:latest :latest a@b@c`,
		"Path": "a a/b a/b/c a/ a// ..a ../a a/.. . ./a /a token",
	}[name])
}

// text returns a string for a field: one of its words, one seen in such a field
// or anywhere, and sometimes misspelt.
func (r random) text(field string, t reflect.Type) string {
	known := append(words(field), words(t.Name())...)
	seen := r.values[site{field, t}]
	if len(seen) == 0 || r.IntN(4) == 0 {
		seen = r.values[site{"", t}]
	}
	text := ""
	switch {
	case len(known) > 0 && r.IntN(4) > 0:
		text = pick(r, known)
	case len(seen) > 0:
		text = pick(r, seen).String()
	}
	if r.IntN(4) == 0 {
		return r.misspelt(text)
	}
	return text
}

func (r random) misspelt(text string) string {
	letters := []rune(text)
	at := r.IntN(len(letters) + 1)
	before, after := string(letters[:at]), string(letters[at:])
	switch r.IntN(8) {
	case 0:
		return strings.ToUpper(before) + after
	case 1:
		return before
	case 2:
		return after
	case 3:
		return text + strings.Repeat("a", max(0, pick(r, []int{15, 63, 64, 253})+r.IntN(2)-len(text)))
	}
	odd := pick(r, []string{"-", "_", ".", "..", "/", "/", ":", "*", " ", "%", "0", "a", "A", "é", "\\", "\n", "@", ",", "'"})
	return pick(r, []string{odd + text, text + odd, before + odd + after})
}
