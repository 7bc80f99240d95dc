package bundle_test

import (
	"strings"
	"testing"

	"github.com/kuberules/kuberules/bundle"
)

const (
	admissionV1    = "admissionregistration.k8s.io/v1"
	firstContainer = " Deployment/web spec.template.spec.containers[0]."
)

func labelledNamespace(labels string) string {
	return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {" + labels + "}}}\n"
}

func barePod(container, pod string) string {
	return core("Pod", "p", "spec: {"+join("containers: [{"+join("name: c, image: i:1", container)+"}]", pod)+"}")
}

func TestPodSecurity(t *testing.T) {
	const privileged = "securityContext: {privileged: true}"
	baseline := labelledNamespace("pod-security.kubernetes.io/enforce: baseline")
	mending := object(admissionV1, "MutatingWebhookConfiguration", "m", `webhooks: [{name: mend.example.com, sideEffects: None, admissionReviewVersions: [v1],
		clientConfig: {url: "https://example.com"}, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]`)
	runAcross(t, bundle.Checker{}, []acrossCase{
		{"a pod that keeps to the level", baseline + web(), ""},
		{"without the Namespace, its level is not known", barePod(privileged, ""), ""},
		{"a pod is refused, wherever the Namespace stands", barePod(privileged, "") + baseline, `admission-refused Pod/p spec.containers[0].securityContext.privileged: enforces the Pod Security level "baseline"`},
		{"a workload is stored, and gets no pod", baseline + workload{container: privileged}.String(), "pod-refused" + firstContainer + "securityContext.privileged: refuses its pods"},
		{"a setting of the pod", baseline + withPod("hostPID: true"), "pod-refused Deployment/web spec.template.spec.hostPID"},
		{"a volume", baseline + withPod("volumes: [{name: a, emptyDir: {}}, {name: b, hostPath: {path: /b}}]"), "pod-refused Deployment/web spec.template.spec.volumes[1]"},
		{"an init container", baseline + withPod("initContainers: [{name: i, image: i:1, "+privileged+"}]"), "pod-refused Deployment/web spec.template.spec.initContainers[0].securityContext.privileged"},
		{"a level that only warns", labelledNamespace("pod-security.kubernetes.io/warn: baseline") + workload{container: privileged}.String(), "admission-warning" + firstContainer + "securityContext.privileged"},
		{"a misspelt level is one fault", labelledNamespace("pod-security.kubernetes.io/enforce: restriced") + web(), "admission-refused Namespace/default metadata.labels[pod-security.kubernetes.io/enforce]"},
		{"a webhook may mend the pod", baseline + mending + barePod(privileged, ""), `admission-warning Pod/p spec.containers[0].securityContext.privileged: unless the webhook "mend.example.com"`},
	})
	runAcross(t, bundle.Checker{Existing: []bundle.Input{text(baseline)}}, []acrossCase{
		{"the cluster has the Namespace", barePod(privileged, ""), "admission-refused Pod/p spec.containers[0].securityContext.privileged"},
	})
}

func TestLimitRangesAndClasses(t *testing.T) {
	limits := func(item string) string { return core("LimitRange", "l", "spec: {limits: [{"+item+"}]}") }
	cpu := limits("type: Container, default: {cpu: 500m}, max: {cpu: 1}")
	defaultPriority := func(name string) string {
		return object("scheduling.k8s.io/v1", "PriorityClass", name, "value: 1, globalDefault: true")
	}
	runAcross(t, bundle.Checker{}, []acrossCase{
		{"the defaults fit", cpu + web(), ""},
		{"a limit above the most", cpu + workload{container: "resources: {limits: {cpu: 2}}"}.String(), "pod-refused" + firstContainer + `resources.limits[cpu]: the LimitRange "l"`},
		{"a request above the default limit", cpu + workload{container: "resources: {requests: {cpu: 700m}}"}.String(), "pod-refused" + firstContainer + "resources.requests[cpu]: the defaults of a LimitRange"},
		{"the same in a pod", cpu + barePod("resources: {requests: {cpu: 700m}}", ""), "admission-refused Pod/p spec.containers[0].resources.requests[cpu]"},
		{"a range in another namespace", strings.Replace(cpu, "name: l", "name: l, namespace: other", 1) + barePod("resources: {limits: {cpu: 2}}", ""), ""},
		{"the claims of a set", limits("type: PersistentVolumeClaim, max: {storage: 1Gi}") + set("db", "data", "2Gi", ""), "claim-refused StatefulSet/db spec.volumeClaimTemplates[0].spec.resources.requests[storage]"},
		{"the cluster may have the classes and the account", barePod("", "priorityClassName: a, priority: 5, runtimeClassName: a, overhead: {cpu: 1}, serviceAccountName: a"), ""},
		{"an overhead needs a class", barePod("", "overhead: {cpu: 1}"), "admission-refused Pod/p spec.overhead"},
		{"a token needs no named account", barePod("", "volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}]"), ""},
		{"one default priority", defaultPriority("a") + defaultPriority("b"), "admission-refused PriorityClass/b globalDefault"},
	})

	claim := func(size string) string {
		return core("PersistentVolumeClaim", "data", claimSpec(size, "storageClassName: disk"))
	}
	class := func(grows string) string {
		return object("storage.k8s.io/v1", "StorageClass", "disk", "provisioner: example.com/disk, allowVolumeExpansion: "+grows)
	}
	for _, test := range []acrossCase{
		{"the class lets it grow", class("true"), ""},
		{"the class is not given", "", ""},
		{"the class does not", class("false"), "admission-refused PersistentVolumeClaim/data spec.resources.requests[storage]"},
	} {
		test.install += claim("2Gi")
		runAcross(t, bundle.Checker{From: []bundle.Input{text(claim("1Gi"))}}, []acrossCase{test})
	}
}

func TestQuotas(t *testing.T) {
	quota := func(hard string) string { return core("ResourceQuota", "q", "spec: {hard: {"+hard+"}}") }
	replicas := func(name, n string) string {
		return workload{name: name, labels: "app: " + name, container: "resources: {requests: {cpu: 500m}}", spec: "replicas: " + n}.String()
	}
	job := func(name string) string {
		return object("batch/v1", "Job", name, "spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i:1}]}}}")
	}
	secrets := core("Secret", "a", "") + core("Secret", "b", "")
	runAcross(t, bundle.Checker{}, []acrossCase{
		{"a quota demands a limit", quota("limits.memory: 1Gi") + web(), "pod-refused" + firstContainer + `resources.limits[memory]: the ResourceQuota "q"`},
		{"which a range gives", quota("limits.memory: 1Gi") + core("LimitRange", "l", "spec: {limits: [{type: Container, default: {memory: 1Gi}}]}") + web(), ""},
		{"a PodTemplate makes no pod", quota("pods: 0") + core("PodTemplate", "t", "template: {spec: {containers: [{name: a, image: 'a:1'}]}}"), ""},
		{"the pods just fit", quota("requests.cpu: 2") + replicas("a", "2") + replicas("b", "2"), ""},
		{"together they do not", quota("requests.cpu: 2") + replicas("a", "2") + replicas("b", "3"), "quota-exceeded Deployment/b spec.replicas: its 3 pods, which would bring requests.cpu to 2500m of 2"},
		{"a set's claims", quota("requests.storage: 5Gi") + set("db", "data", "2Gi", "replicas: 3"), "quota-exceeded StatefulSet/db spec.replicas: its 3 claims"},
		{"jobs can wait for each other", quota("pods: 1") + job("a") + job("b"), ""},
		{"but not for room that never comes", quota("pods: 0") + job("a"), "quota-exceeded Job/a spec.template"},
		{"a scope", core("ResourceQuota", "q", "spec: {hard: {pods: 0}, scopes: [BestEffort]}") + replicas("a", "2"), ""},
		{"an object too many", quota("secrets: 1") + secrets, "admission-refused Secret/b metadata.name: secrets to 2 of 1"},
		{"a quota does not refuse itself", quota("resourcequotas: 1"), ""},
	})
	runAcross(t, bundle.Checker{From: []bundle.Input{text(core("Secret", "b", ""))}}, []acrossCase{
		{"what is there already has its share", quota("secrets: 1") + secrets, "admission-refused Secret/a metadata.name"},
	})
}

func validatingPolicy(resource, spec, binding string) string {
	return object(admissionV1, "ValidatingAdmissionPolicy", "v", `spec: {matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"],
		operations: [CREATE, UPDATE], resources: [`+resource+"]}]}, "+spec+"}") +
		object(admissionV1, "ValidatingAdmissionPolicyBinding", "b", "spec: {"+join("policyName: v, validationActions: [Deny]", binding)+"}")
}

func validates(expression string) string { return `validations: [{expression: "` + expression + `"}]` }

func TestPolicies(t *testing.T) {
	three := workload{spec: "replicas: 3"}.String()
	atMostTwo := validatingPolicy("deployments", `validations: [{expression: "object.spec.replicas <= 2", message: too many}]`, "")
	byParams := validatingPolicy("deployments", "paramKind: {apiVersion: v1, kind: ConfigMap}, "+validates("object.spec.replicas <= int(params.data.most)"),
		"paramRef: {name: limit, parameterNotFoundAction: Deny}")
	byTier := validatingPolicy("deployments", validates("false"), "matchResources: {namespaceSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [free]}]}}")
	labelling := object(admissionV1, "MutatingAdmissionPolicy", "m", `spec: {reinvocationPolicy: Never,
		matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]},
		mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{replicas: 2}}"}}]}`) +
		object(admissionV1, "MutatingAdmissionPolicyBinding", "m", "spec: {policyName: m}")
	runAcross(t, bundle.Checker{}, []acrossCase{
		{"an object that passes", atMostTwo + web(), ""},
		{"one that does not, at the field that is read", three + atMostTwo, "admission-refused Deployment/web spec.replicas: too many"},
		{"a binding that warns", strings.Replace(atMostTwo, "[Deny]", "[Warn]", 1) + three, "admission-warning Deployment/web spec.replicas: too many"},
		{"a mutating policy comes first", atMostTwo + labelling + three, ""},
		{"a policy on pods", validatingPolicy("pods", validates("object.spec.containers.all(c, c.image.startsWith('example.com/'))"), "") + web(), "pod-refused Deployment/web spec.template.spec.containers"},
		{"its parameters are given", byParams + core("ConfigMap", "limit", `data: {most: "2"}`) + three, "admission-refused Deployment/web spec.replicas"},
		{"the namespace is selected", byTier + labelledNamespace("tier: paid") + web(), "admission-refused Deployment/web"},
		{"a validation beside one on the user", validatingPolicy("deployments", `validations: [{expression: "request.userInfo.username == 'a'"}, {expression: "object.spec.replicas <= 2"}]`, "") + three,
			"admission-refused Deployment/web spec.replicas"},
		{"an expression that does not compile", validatingPolicy("deployments", validates("a b"), "") + web(), "refused ValidatingAdmissionPolicy/v spec.validations[0].expression"},
	})
	runAcross(t, bundle.Checker{From: []bundle.Input{text(three)}}, []acrossCase{
		{"an upgrade has an old object", validatingPolicy("deployments", validates("oldObject == null || object.spec.replicas >= oldObject.spec.replicas"), "") + web(), "admission-refused Deployment/web spec.replicas"},
	})

	for _, test := range []struct{ needs, install string }{
		{"its parameters", byParams + three},
		{`the Namespace "default"`, byTier + web()},
		{"the user", validatingPolicy("deployments", `variables: [{name: who, expression: request.userInfo.username}], `+validates("variables.who == 'a'"), "") + web()},
		{"the user", validatingPolicy("deployments", `matchConditions: [{name: a, expression: "!authorizer.path('/').check('get').allowed()"}], `+validates("false"), "") + web()},
		{"the default StorageClass", validatingPolicy("persistentvolumeclaims", validates("has(object.spec.storageClassName)"), "") + core("PersistentVolumeClaim", "data", claimSpec("1Gi", ""))},
	} {
		report := check(t, bundle.Checker{}, text(test.install))
		wantFindings(t, "no error without "+test.needs, report.Findings)
		wantFindings(t, "but a note", report.Notes, "admission-not-checked ValidatingAdmissionPolicy/v metadata.name: "+test.needs)
	}
}

func TestPolicyDoesNotQuoteASecret(t *testing.T) {
	const value = "aHVudGVyMg=="
	for _, spec := range []string{
		`validations: [{expression: "false", messageExpression: "'is ' + object.data.password"}]`,
		validates("object.data[object.data.password] == 'a'"),
	} {
		findings := check(t, bundle.Checker{}, text(validatingPolicy("secrets", spec, "")+core("Secret", "s", "data: {password: "+value+"}"))).Findings
		if len(findings) != 1 || strings.Contains(findings[0].String(), value) {
			t.Errorf("%s: got %q, want one finding without the value", spec, findings)
		}
	}
}

func gadgetDefinition() string {
	return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "gadgets.example.com", `spec: {group: example.com, scope: Namespaced,
		names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 2}}}}}]}`)
}

func gadget(name, rest string) string { return object("example.com/v1", "Gadget", name, rest) }

func TestPluginsSeeCustomResources(t *testing.T) {
	definition := gadgetDefinition()
	small := validatingPolicy("gadgets", validates("object.size < 2"), "")
	byGadget := validatingPolicy("deployments", "paramKind: {apiVersion: example.com/v1, kind: Gadget}, "+validates("object.spec.replicas >= params.size"),
		"paramRef: {name: g, parameterNotFoundAction: Deny}")
	runAcross(t, bundle.Checker{}, []acrossCase{
		{"a policy takes one", definition + small + gadget("g", "size: 1"), ""},
		{"and refuses another, by its default", definition + small + gadget("g", ""), "admission-refused Gadget/g size"},
		{"one is a policy's parameters", definition + byGadget + gadget("g", "") + web(), "admission-refused Deployment/web spec.replicas"},
		{"a quota counts them", definition + core("ResourceQuota", "q", `spec: {hard: {count/gadgets.example.com: "1"}}`) + gadget("a", "") + gadget("b", ""), "admission-refused Gadget/b metadata.name"},
	})
	runAcross(t, bundle.Checker{Existing: []bundle.Input{text(definition + gadget("g", ""))}}, []acrossCase{
		{"the cluster has the parameters", byGadget + web(), "admission-refused Deployment/web spec.replicas"},
	})
}
