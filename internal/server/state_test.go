package server_test

import (
	"fmt"
	"testing"
)

func service(name, spec string) string {
	return named(name, `"spec":{"ports":[{"port":80}],`+spec+`}`)
}

func TestState(t *testing.T) {
	const nodePort = `"spec":{"type":"NodePort","ports":[{"port":80,"nodePort":30001}]}`
	for reason, steps := range map[string][]step{
		"a cluster starts with objects": {
			{"list v1 namespaces?ns=-", "", "200 names=default,kube-node-lease,kube-public,kube-system"},
			{"get v1 services/kubernetes", "", "200 spec.clusterIP=10.96.0.1"},
			{"list networking.k8s.io/v1 ipaddresses?ns=-", "", "200 names=10.96.0.1"},
			{"get flowcontrol.apiserver.k8s.io/v1 flowschemas/catch-all?ns=-", "", "200 status.conditions.0.reason=Found"},
			{"delete scheduling.k8s.io/v1 priorityclasses/system-node-critical?ns=-", "", "403 Forbidden"},
		},
		"a namespace must exist, and goes when it is finalized": {
			{"create v1 configmaps?ns=a", named("a"), "404 NotFound"},
			{"create v1 namespaces?ns=-", named("a"), "201"},
			{"delete v1 namespaces/a?ns=-", "", "200 status.phase=Terminating metadata.deletionGracePeriodSeconds=<nil>"},
			{"create v1 configmaps?ns=a", named("a"), "403 Forbidden metadata.namespace"},
			{"create v1 pods/absent/eviction?ns=a", named("absent"), "403 Forbidden metadata.namespace"},
			{"update v1 namespaces/a?ns=-", named("a"), "200 spec.finalizers=[kubernetes]"},
			{"update v1 namespaces/a/finalize?ns=-", named("a"), "200 spec.finalizers=<nil>"},
			{"get v1 namespaces/a?ns=-", "", "404 NotFound"},
		},
		"a pod on a node has a grace period, which can only shrink": {
			{"create v1 pods", named("a", onNode), "201"},
			{"delete v1 pods/a", "", "200 metadata.deletionGracePeriodSeconds=30 metadata.generation=2"},
			{"delete v1 pods/a", `{"gracePeriodSeconds":60}`, "200 metadata.deletionGracePeriodSeconds=30"},
			{"delete v1 pods/a", `{"orphanDependents":false}`, "202"},
			{"delete v1 pods/a", `{"gracePeriodSeconds":-5}`, "200 metadata.deletionGracePeriodSeconds=1"},
			{"delete v1 pods/a", `{"gracePeriodSeconds":0}`, "200 kind=Pod"},
			{"get v1 pods/a", "", "404 NotFound"},
		},
		"a pod without a node goes at once": {
			{"create v1 pods", named("a", unbound), "201"},
			{"delete v1 pods/a", "", "200 metadata.deletionGracePeriodSeconds=0"},
			{"get v1 pods/a", "", "404 NotFound"},
		},
		"an address has one holder": {
			{"create v1 services", service("a", `"clusterIP":"10.96.0.9"`), "201"},
			{"create v1 services", service("b", `"clusterIP":"10.96.0.9"`), "422 Invalid spec.clusterIPs"},
			{"create v1 services", service("b", `"clusterIP":"10.0.0.9"`), "422 Invalid spec.clusterIPs"},
			{"update v1 services/a", service("a", `"type":"ExternalName","externalName":"a"`), "200"},
			{"create v1 services", service("b", `"clusterIP":"10.96.0.9"`), "201"},
			{"get networking.k8s.io/v1 ipaddresses/10.96.0.9?ns=-", "", "200 spec.parentRef.name=b"},
		},
		"the ports of one number in a new Service share the node port that one of them names": {
			{"create v1 services", named("a", `"spec":{"type":"NodePort","ports":[{"name":"t","port":53},{"name":"u","port":53,"protocol":"UDP","nodePort":30053}]}`), "201 spec.ports.0.nodePort=30053"},
			{"create v1 services", named("b", `"spec":{"type":"NodePort","ports":[{"name":"t","port":53,"nodePort":30054},{"name":"u","port":53,"protocol":"UDP"}]}`), "201 spec.ports.1.nodePort=30054"},
		},
		"a node port has one holder": {
			{"create v1 services", named("a", nodePort), "201"},
			{"create v1 services", named("b", nodePort), "422 Invalid spec.ports[0].nodePort"},
			{"update v1 services/a", service("a", `"type":"NodePort"`), "200 spec.ports.0.nodePort=30001"},
			{"delete v1 services/a", "", "200 kind=Service"},
			{"create v1 services", named("b", nodePort), "201"},
		},
	} {
		t.Run(reason, func(t *testing.T) { newCluster(t).play(steps) })
	}
}

const definitions = "apiextensions.k8s.io/v1 customresourcedefinitions"

func definition(plural, properties string) string {
	version := `{"name":%q,"served":true,"storage":%t,"subresources":{"status":{}},"selectableFields":[{"jsonPath":".color"}],
		"schema":{"openAPIV3Schema":{"type":"object","properties":{"color":{"type":"string"}` + properties + `}}}}`
	return named(plural+".x.io", fmt.Sprintf(`"spec":{"group":"x.io","scope":"Namespaced","names":{"plural":%q,"kind":"Widget"},"versions":[%s,%s]}`,
		plural, fmt.Sprintf(version, "v1", true), fmt.Sprintf(version, "v2", false)))
}

func TestDefinitions(t *testing.T) {
	const widget = `"apiVersion":"x.io/v1","kind":"Widget"`
	for reason, steps := range map[string][]step{
		"a kind is served at once, in each version": {
			{"get " + definitions + "/widgets.x.io?ns=-", "", "200 status.conditions.1.type=Established status.conditions.1.status=True"},
			{"create x.io/v1 widgets", named("a"), "400 BadRequest"},
			{"create x.io/v1 widgets", named("a", widget, `"color":"red"`), "201 metadata.generation=1"},
			{"list x.io/v2 widgets?fieldSelector=color%3Dred", "", "200 names=a"},
			{"patch x.io/v2 widgets/a", `{"color":"blue"}`, "200 apiVersion=x.io/v2 metadata.generation=2"},
			{"strategic x.io/v1 widgets/a", `{}`, "415 UnsupportedMediaType"},
			{"update x.io/v1 widgets/a", named("a", widget), "422 Invalid metadata.resourceVersion"},
			{"get apiregistration.k8s.io/v1 apiservices/v2.x.io?ns=-", "", "200"},
		},
		"stored objects are read by the new schema": {
			{"create x.io/v1 widgets", named("a", widget), "201"},
			{"patch " + definitions + "/widgets.x.io?ns=-", definition("widgets", `,"size":{"type":"integer","default":3}`), "200"},
			{"get x.io/v1 widgets/a", "", "200 size=3"},
		},
		"a manager keeps an empty object when it applies in another version": {
			{"patch " + definitions + "/widgets.x.io?ns=-", definition("widgets", `,"spec":{"type":"object","properties":{"size":{"type":"integer","default":3}}}`), "200"},
			{"apply x.io/v1 widgets/a?fieldManager=m", named("a", widget, `"spec":{}`), "201 spec.size=3"},
			{"apply x.io/v2 widgets/a?fieldManager=m", named("a", `"apiVersion":"x.io/v2","kind":"Widget","spec":{}`), "200 spec.size=3 metadata.generation=1"},
		},
		"a definition waits for its objects": {
			{"create x.io/v1 widgets", `{"metadata":{"name":"a","finalizers":["a/b"]},` + widget + `}`, "201"},
			{"delete " + definitions + "/widgets.x.io?ns=-", "", "200 status.conditions.2.reason=InstanceDeletionPending"},
			{"create x.io/v1 widgets", named("b", widget), "403 Forbidden"},
			{"patch x.io/v1 widgets/a", `{"metadata":{"finalizers":null}}`, "200"},
			{"get " + definitions + "/widgets.x.io?ns=-", "", "404 NotFound"},
			{"list x.io/v1 widgets", "", "404 NotFound"},
			{"get apiregistration.k8s.io/v1 apiservices/v2.x.io?ns=-", "", "404 NotFound"},
		},
		"a name goes to the next definition when it is free": {
			{"create " + definitions + "?ns=-", definition("others", ""), "201"},
			{"get " + definitions + "/others.x.io?ns=-", "", "200 status.conditions.0.reason=ListKindConflict status.conditions.1.reason=NotAccepted"},
			{"list x.io/v1 others", "", "404 NotFound"},
			{"delete " + definitions + "/widgets.x.io?ns=-", "", "200"},
			{"list x.io/v1 others", "", "200"},
		},
	} {
		t.Run(reason, func(t *testing.T) {
			c := newCluster(t)
			c.do("create "+definitions+"?ns=-", definition("widgets", ""))
			c.play(steps)
		})
	}
}
