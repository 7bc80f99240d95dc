package statefulsettest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
)

func addContainers(t *rapid.T, spec *corev1.PodSpec, claims []corev1.PersistentVolumeClaim) {
	for i, name := range subset(t, "containers", 1, "main", "proxy", "metrics-1") {
		c := container(t, name, spec.Volumes, claims)
		// Port numbers differ between containers, as the host's network demands.
		c.Ports = ports(t, int32(8000+10*i))
		addProbes(t, &c)
		spec.Containers = append(spec.Containers, c)
	}
	if !sometimes(t, "initContainers") {
		return
	}
	for _, name := range subset(t, "initContainers", 1, "init", "migrate") {
		c := container(t, name, spec.Volumes, claims)
		if coin(t, "sidecar") {
			always := corev1.ContainerRestartPolicyAlways
			c.RestartPolicy = &always
			addProbes(t, &c)
		}
		spec.InitContainers = append(spec.InitContainers, c)
	}
}

func container(t *rapid.T, name string, volumes []corev1.Volume, claims []corev1.PersistentVolumeClaim) corev1.Container {
	c := corev1.Container{
		Name: name,
		Image: oneOf(t, "image", "app:1.0", "app", "app:latest", "example.com:5000/team/app",
			"example.com/app@sha256:"+strings.Repeat("ab", 32)),
		ImagePullPolicy:          oneOf(t, "imagePullPolicy", "", "", corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever),
		Args:                     subset(t, "args", 0, "--verbose", "$(POD)", ""),
		TerminationMessagePolicy: oneOf(t, "terminationMessagePolicy", "", corev1.TerminationMessageFallbackToLogsOnError),
		Env:                      maybe(t, "env", environment),
		Resources:                maybe(t, "resources", resources),
		SecurityContext:          maybe(t, "securityContext", containerSecurity),
	}
	if sometimes(t, "envFrom") {
		c.EnvFrom = []corev1.EnvFromSource{
			{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: reference(t)}},
			{Prefix: "DB_", SecretRef: &corev1.SecretEnvSource{LocalObjectReference: reference(t)}},
		}
	}
	mount(t, &c, volumes, claims)
	return c
}

func mount(t *rapid.T, c *corev1.Container, volumes []corev1.Volume, claims []corev1.PersistentVolumeClaim) {
	var names []string
	for _, claim := range claims {
		if mode := claim.Spec.VolumeMode; mode != nil && *mode == corev1.PersistentVolumeBlock {
			c.VolumeDevices = append(c.VolumeDevices, corev1.VolumeDevice{Name: claim.Name, DevicePath: "/dev/" + claim.Name})
		} else {
			names = append(names, claim.Name)
		}
	}
	for _, volume := range volumes {
		if !slices.ContainsFunc(claims, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == volume.Name }) {
			names = append(names, volume.Name)
		}
	}
	for _, name := range names {
		if !sometimes(t, "unmounted") {
			c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{
				Name: name, MountPath: "/mnt/" + name, ReadOnly: coin(t, "readOnly"), SubPath: oneOf(t, "subPath", "", "a/b"),
			})
		}
	}
}

func ports(t *rapid.T, first int32) (ports []corev1.ContainerPort) {
	for i, name := range subset(t, "ports", 0, "", "http", "peer-2") {
		port := corev1.ContainerPort{
			Name:          name,
			ContainerPort: first + int32(i),
			Protocol:      oneOf(t, "protocol", "", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP),
		}
		if sometimes(t, "hostPort") {
			port.HostPort = port.ContainerPort
		}
		ports = append(ports, port)
	}
	return ports
}

func environment(t *rapid.T) []corev1.EnvVar {
	from := func(name string, source corev1.EnvVarSource) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &source}
	}
	return subset(t, "env", 1,
		corev1.EnvVar{Name: oneOf(t, "name", "MODE", "app.mode", "1 odd name"), Value: oneOf(t, "value", "", "on", "$(POD)")},
		from("POD", corev1.EnvVarSource{FieldRef: fieldRef(t, oneOf(t, "fieldPath", "metadata.name", "status.podIP", "metadata.labels['app']"))}),
		from("CPUS", corev1.EnvVarSource{ResourceFieldRef: &corev1.ResourceFieldSelector{
			Resource: "limits.cpu", Divisor: quantity(t, "divisor", "0", "1", "1m"),
		}}),
		from("LEVEL", corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{LocalObjectReference: reference(t), Key: "log.level"}}),
		from("TOKEN", corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: reference(t), Key: "token"}}),
	)
}

// resources spells equal quantities in several ways, and has one that the
// server rounds up to 1m.
func resources(t *rapid.T) (r corev1.ResourceRequirements) {
	if coin(t, "requests") {
		r.Requests = corev1.ResourceList{
			corev1.ResourceCPU:    quantity(t, "cpu", "100m", "0.1", "1", "0", "100u"),
			corev1.ResourceMemory: quantity(t, "memory", "64Mi", "0.5Gi", "1e6", "1Gi"),
		}
	}
	if coin(t, "limits") {
		r.Limits = corev1.ResourceList{
			corev1.ResourceCPU:    quantity(t, "cpu", "1", "1000m", "2.5"),
			corev1.ResourceMemory: quantity(t, "memory", "1Gi", "1024Mi", "2G"),
		}
		if sometimes(t, "device") {
			r.Limits["example.com/gpu"] = quantity(t, "gpu", "1", "8")
		}
	}
	return r
}

func containerSecurity(t *rapid.T) *corev1.SecurityContext {
	return &corev1.SecurityContext{
		RunAsNonRoot:             flag(t, "runAsNonRoot"),
		RunAsGroup:               optional[int64](t, "runAsGroup", 1000, 0),
		ReadOnlyRootFilesystem:   flag(t, "readOnlyRootFilesystem"),
		AllowPrivilegeEscalation: flag(t, "allowPrivilegeEscalation"),
		Capabilities: optional(t, "capabilities", corev1.Capabilities{},
			corev1.Capabilities{Add: []corev1.Capability{"NET_BIND_SERVICE"}, Drop: []corev1.Capability{"ALL"}}),
	}
}

func addProbes(t *rapid.T, c *corev1.Container) {
	c.LivenessProbe = maybe(t, "livenessProbe", probe)
	c.StartupProbe = maybe(t, "startupProbe", probe)
	if c.ReadinessProbe = maybe(t, "readinessProbe", probe); c.ReadinessProbe != nil {
		c.ReadinessProbe.SuccessThreshold = oneOf[int32](t, "successThreshold", 0, 1, 3)
	}
	if sometimes(t, "lifecycle") {
		c.Lifecycle = &corev1.Lifecycle{PreStop: optional(t, "preStop",
			corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"drain"}}},
			corev1.LifecycleHandler{HTTPGet: httpGet(t)},
			corev1.LifecycleHandler{Sleep: &corev1.SleepAction{}},
		)}
	}
}

func probe(t *rapid.T) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler: oneOf(t, "handler",
			corev1.ProbeHandler{HTTPGet: httpGet(t)},
			corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"check", "--quick"}}},
			corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: probePort(t)}},
			corev1.ProbeHandler{GRPC: &corev1.GRPCAction{Port: 9090, Service: optional(t, "service", "", "health")}},
		),
		InitialDelaySeconds: oneOf[int32](t, "initialDelaySeconds", 0, 15),
		TimeoutSeconds:      oneOf[int32](t, "timeoutSeconds", 0, 1, 5),
		PeriodSeconds:       oneOf[int32](t, "periodSeconds", 0, 10, 2),
		FailureThreshold:    oneOf[int32](t, "failureThreshold", 0, 3, 30),
	}
}

func httpGet(t *rapid.T) *corev1.HTTPGetAction {
	return &corev1.HTTPGetAction{
		Path:        oneOf(t, "path", "", "/healthz?full=1"),
		Port:        probePort(t),
		Scheme:      oneOf(t, "scheme", "", corev1.URISchemeHTTP, corev1.URISchemeHTTPS),
		HTTPHeaders: subset(t, "httpHeaders", 0, corev1.HTTPHeader{Name: "X-Probe", Value: "1"}),
	}
}

func probePort(t *rapid.T) intstr.IntOrString {
	return intstr.Parse(oneOf(t, "port", "8000", "http", "1", "65535"))
}
