package bundle_test

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/bundle"
	"github.com/kuberules/kuberules/cluster"
)

func TestChanges(t *testing.T) {
	const deleting = "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}"
	owned := strings.NewReplacer("metadata: {name: data", "metadata: {name: data, ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: db, uid: u}]").Replace
	claim := func(size, rest string) string { return core("PersistentVolumeClaim", "data", claimSpec(size, rest)) }
	job := func(image, spec string) string {
		return object("batch/v1", "Job", "j", "spec: {"+join("template: {spec: {restartPolicy: Never, containers: [{name: c, image: "+image+"}]}}", spec)+"}")
	}
	plain := func(spec string) string { return core("Service", "s", "spec: {"+join("ports: [{port: 80}]", spec)+"}") }
	readBack := func(yaml string) string {
		return strings.Replace(yaml, "metadata: {", "metadata: {uid: u, resourceVersion: '7', ", 1)
	}
	annotated := func(yaml, annotation string) string {
		return strings.Replace(yaml, "metadata: {", "metadata: {annotations: {"+annotation+"}, ", 1)
	}
	const applied = `kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"Service","metadata":{"name":"s"},"spec":{"ports":[{"port":80}]}}'`
	otherPort := strings.Replace(plain(""), "80", "81", 1)
	user := withEnv("configMapKeyRef: {name: c, key: k}")
	twice := func(labels string) string {
		return workload{labels: labels, container: "env: [{name: A, value: a}, {name: A, value: b}]"}.String()
	}
	for _, test := range []struct {
		reason, old, next string
		want              []string
	}{
		{"nothing changes", web(), web(), nil},
		{"a default is no change", web(), workload{spec: "replicas: 1"}.String(), nil},
		{"a new image rolls", web(), strings.Replace(web(), "i:1", "i:2", 1), []string{"rolls Deployment/web spec.template.spec.containers[0].image"}},
		{"a selector is frozen", web(), workload{labels: "app: new"}.String(), []string{"update-refused Deployment/web spec.selector.matchLabels[app]"}},
		{"also where an apply cannot take the object", twice("app: web"), twice("app: new"), []string{"update-refused Deployment/web spec.selector.matchLabels[app]"}},
		{"a Job's generated selector is no change", job("i:1", ""), job("i:1", "parallelism: 1, activeDeadlineSeconds: 9"), nil},
		{"its image is", job("i:1", ""), job("i:2", ""), []string{"update-refused Job/j spec.template.spec.containers[0].image"}},
		{"an installed claim is bound, and can grow", claim("1Gi", ""), claim("2Gi", ""), nil},
		{"but not shrink", claim("2Gi", ""), claim("1Gi", ""), []string{"update-refused PersistentVolumeClaim/data spec.resources.requests[storage]"}},
		{"what a cluster has filled in stays", readBack(claim("1Gi", "volumeName: pv-1, storageClassName: fast")), claim("1Gi", ""), nil},
		{"without owners, the new file replaces it", readBack(plain("clusterIP: 10.96.0.9")), otherPort, nil},
		{"kubectl's annotation says what was applied", annotated(readBack(plain("clusterIP: 10.96.0.9")), applied), otherPort, nil},
		{"a hook is made anew", annotated(job("i:1", ""), "helm.sh/hook: pre-upgrade"), annotated(job("i:2", ""), "helm.sh/hook: pre-upgrade"), nil},
		{"what Helm keeps is not removed", annotated(claim("1Gi", ""), "helm.sh/resource-policy: keep"), web(), nil},
		{"what is removed may be in use", user + core("ConfigMap", "c", "data: {k: v}"), user, []string{
			"configmap-missing Deployment/web spec.template.spec.containers[0].env[0].valueFrom.configMapKeyRef.name: removes it", "removed ConfigMap/c metadata.name",
		}},
		{"an installed Service has an address", plain(""), plain("clusterIP: None"), []string{"update-refused Service/s spec.clusterIP: an allocated address"}},
		{"which a file may then name", plain(""), plain("clusterIP: 10.96.0.9"), nil},
		{"a claim template", set("db", "data", "1Gi", ""), set("db", "data", "2Gi", ""),
			[]string{"update-refused StatefulSet/db spec.volumeClaimTemplates[0].spec.resources.requests[storage]: --cascade=orphan"}},
		{"a fault of its own keeps its name", web(), workload{spec: "replicas: -1"}.String(), []string{"refused Deployment/web spec.replicas"}},
		{"scaling down keeps claims", set("db", "data", "1Gi", "replicas: 3"), set("db", "data", "1Gi", "replicas: 2"), nil},
		{"unless the policy deletes them", set("db", "data", "1Gi", "replicas: 3, "+deleting), set("db", "data", "1Gi", "replicas: 2, "+deleting),
			[]string{"claims-destroyed StatefulSet/db spec.replicas: data-db-2"}},
		{"as it does when the ordinals move", set("db", "data", "1Gi", deleting), set("db", "data", "1Gi", "ordinals: {start: 1}, "+deleting),
			[]string{"claims-destroyed StatefulSet/db spec.ordinals.start: data-db-0"}},
		{"but not those with another owner", owned(set("db", "data", "1Gi", "replicas: 3, "+deleting)), owned(set("db", "data", "1Gi", "replicas: 2, "+deleting)), nil},
		{"a removed set", set("db", "data", "1Gi", deleting), web(), []string{
			"claims-destroyed StatefulSet/db metadata.name: data-db-0", "removed Service/db metadata.name", "removed StatefulSet/db metadata.name: db-0",
		}},
		{"a removed claim", claim("1Gi", ""), web(), []string{"claims-destroyed PersistentVolumeClaim/data metadata.name", "removed PersistentVolumeClaim/data metadata.name"}},
		{"a removed namespace takes the claims that stay", core("Namespace", "default", "") + claim("1Gi", ""), claim("1Gi", ""),
			[]string{"claims-destroyed Namespace/default metadata.name: (data)", "removed Namespace/default metadata.name"}},
		{"whatever a set's policy", core("Namespace", "default", "") + set("db", "data", "1Gi", ""), set("db", "data", "1Gi", ""),
			[]string{"claims-destroyed Namespace/default metadata.name: (data-db-0)", "removed Namespace/default metadata.name"}},
		{"but not those of another", core("Namespace", "other", "") + claim("1Gi", ""), claim("1Gi", ""), []string{"removed Namespace/other metadata.name"}},
		{"a note on a roll leads with the image", workload{pod: "hostname: a"}.String(), strings.Replace(strings.Replace(web(), "i:1", "i:2", 1), "{labels: {", "{labels: {v: b, ", 1),
			[]string{`rolls Deployment/web spec.template.spec.containers[0].image: (1), for image: "i:1" -> "i:2", hostname and 1 more`}},
		{"and counts no nodes", workload{kind: "DaemonSet"}.String(), workload{kind: "DaemonSet", pod: "hostname: a"}.String(),
			[]string{"rolls DaemonSet/web spec.template.spec.hostname: replaced, for hostname"}},
		{"another namespace is another object", core("ConfigMap", "a/c", ""), core("ConfigMap", "b/c", ""), []string{"removed ConfigMap/c metadata.name"}},
		{"another version is the same object", strings.Replace(budget(""), "policy/v1", "policy/v1beta1", 1), web() + budget(""), []string{"not-compared PodDisruptionBudget/pdb"}},
	} {
		report := check(t, bundle.Checker{From: []bundle.Input{text(test.old)}, Silence: []string{"hidden-env"}}, text(test.next))
		wantFindings(t, test.reason, slices.Concat(report.Findings, report.Notes), test.want...)
	}
}

func TestAnUnreadableInstallRemovesNothing(t *testing.T) {
	report := check(t, bundle.Checker{From: []bundle.Input{text(web())}}, text("{"))
	if report.Unreadable != 1 || len(report.Notes) > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestAMoveBetweenReleases(t *testing.T) {
	move := bundle.Checker{FromCluster: ptr.To(cluster.MustParse("1.31")), Cluster: cluster.MustParse("1.37")}
	wantFindings(t, "nothing differs", check(t, move, text(web())).Findings)
	wantFindings(t, "a version has gone", check(t, move, text(strings.Replace(flowSchema("a", 550, "system", "get"), "/v1,", "/v1beta3,", 1))).Findings,
		"not-served FlowSchema/a apiVersion")
	wantFindings(t, "a field is no longer dropped", check(t, move, text(withPod("hostUsers: false"))).Findings,
		"stored-differently Deployment/web spec.template.spec.hostUsers: 1.31 stores nothing here, and 1.37 stores false", "release-rolls-pods Deployment/web spec.template")
}

func TestAPrintedJobCanBeReadAgain(t *testing.T) {
	const template = "spec: {restartPolicy: Never, containers: [{name: c, image: i}]}"
	const labels = `{batch.kubernetes.io/controller-uid: "", batch.kubernetes.io/job-name: j, controller-uid: "", job-name: j}`
	var printed []runtime.Object
	printer := bundle.Checker{Stored: func(obj *unstructured.Unstructured) { printed = append(printed, obj) }}
	check(t, printer, text(object("batch/v1", "Job", "j", "spec: {template: {"+template+"}}")))
	if _, err := admission.Create(printed[0]); err != nil {
		t.Errorf("a cluster would refuse it: %v", err)
	}
	withEmptyUID := object("batch/v1", "Job", "j", `spec: {selector: {matchLabels: {batch.kubernetes.io/controller-uid: ""}}, template: {metadata: {labels: `+labels+"}, "+template+"}}")
	wantFindings(t, "with the empty labels of format 1", check(t, bundle.Checker{}, text(withEmptyUID)).Findings)
	if check(t, bundle.Checker{}, text(strings.ReplaceAll(withEmptyUID, `""`, "u"))).Refused != 1 {
		t.Error("another Job's uid is accepted")
	}
}
