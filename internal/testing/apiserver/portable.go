package apiserver

import (
	"maps"
	"slices"
	"time"

	"github.com/kuberules/kuberules/internal/rules/core"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// What every old object has in place of what a server would allocate.
const (
	fixedUID       = "00000000-0000-4000-8000-000000000001"
	fixedTime      = "2020-01-01T00:00:00Z"
	fixedClusterIP = "10.96.200.1"
	firstNodePort  = 32001
	// nameSuffix stands for the random end of a generated name.
	nameSuffix = "xxxxx"
)

func metadataOf(obj jsontree.Object) jsontree.Object {
	return jsontree.Get[jsontree.Object](obj, "metadata")
}

// makePortable takes out of an answer what the server has allocated for this request.
func makePortable(stored, sent, old jsontree.Object, op string) {
	if op == recorded.Create {
		replaceUID(stored, "")
	}
	if name := nameOf(stored); nameOf(sent) == "" {
		replaceText(stored, name, portableName(name, sent))
	}
	replaceTimes(stored, nil)
	replaceAddresses(stored, func(any) any { return nil }, sent, old)
	dropIdentity(stored)
	if op != recorded.UpdateStatus {
		dropDangling(stored)
	}
}

// portableName returns what stands for a name that the server has made up.
func portableName(name string, sent jsontree.Object) string {
	if jsontree.Get[string](sent, "metadata", "generateName") == "" {
		return core.StandInName
	}
	return name[:max(0, len(name)-len(nameSuffix))] + nameSuffix
}

// fixAllocations gives an object that was just created the same values on every server.
func fixAllocations(created, sent jsontree.Object) {
	replaceUID(created, fixedUID)
	replaceTimes(created, fixedTime)
	ports, given, next := map[any]any{}, addressesIn(sent), int64(firstNodePort)
	replaceAddresses(created, func(allocated any) any {
		if _, isIP := allocated.(string); isIP {
			return fixedClusterIP
		}
		if ports[allocated] == nil {
			for slices.Contains(given, any(next)) {
				next++
			}
			ports[allocated] = next
			next++
		}
		return ports[allocated]
	}, sent)
}

// replaceUID also reaches the labels and the selector of a Job, which repeat the uid.
func replaceUID(obj jsontree.Object, with string) {
	replaceText(obj, jsontree.Get[string](obj, "metadata", "uid"), with)
}

func replaceText(obj jsontree.Object, text, with string) {
	jsontree.Objects(obj, func(o jsontree.Object) {
		for key, value := range o {
			if value == any(text) && text != "" {
				o[key] = with
			}
		}
	})
}

// replaceTimes replaces the times in a status that come from the server's clock.
func replaceTimes(obj jsontree.Object, with any) {
	jsontree.Objects(obj["status"], func(o jsontree.Object) {
		for key, value := range o {
			text, _ := value.(string)
			if at, err := time.Parse(time.RFC3339, text); err == nil && time.Since(at).Abs() < time.Hour {
				o[key] = with
			}
		}
	})
}

// replaceAddresses replaces the cluster IPs and the node ports of a Service, unless an
// input has them. It removes those for which with returns nil.
func replaceAddresses(obj jsontree.Object, with func(allocated any) any, inputs ...jsontree.Object) {
	if obj["kind"] != "Service" {
		return
	}
	given := addressesIn(inputs...)
	for _, path := range addressPaths(obj) {
		if value := jsontree.Get[any](obj, path...); value != nil && !slices.Contains(given, value) {
			_ = jsontree.Set(obj, path, with(value)) // the path exists
		}
	}
	if spec := jsontree.Get[jsontree.Object](obj, "spec"); len(jsontree.Get[[]any](spec, "clusterIPs")) == 0 {
		delete(spec, "clusterIPs")
	}
}

func addressesIn(services ...jsontree.Object) (all []any) {
	for _, service := range services {
		for _, path := range addressPaths(service) {
			all = append(all, jsontree.Get[any](service, path...))
		}
	}
	return all
}

func addressPaths(service jsontree.Object) []jsontree.Path {
	paths := []jsontree.Path{{"spec", "clusterIP"}, {"spec", "clusterIPs", "1"}, {"spec", "clusterIPs", "0"}} // the later first, as a removal moves the rest
	jsontree.Walk(service["spec"], jsontree.Path{"spec"}, func(path jsontree.Path, _ any) bool {
		if key := path[len(path)-1]; key == "nodePort" || key == "healthCheckNodePort" {
			paths = append(paths, path)
		}
		return path[1] == "ports"
	})
	return paths
}

// markDeleted does to stored what a deletion at the time in given does while finalizers hold it.
func markDeleted(stored, given jsontree.Object) {
	from, to := metadataOf(given), metadataOf(stored)
	if from["deletionTimestamp"] == nil {
		return
	}
	to["deletionTimestamp"] = from["deletionTimestamp"]
	to["deletionGracePeriodSeconds"] = jsontree.Get[int64](from, "deletionGracePeriodSeconds")
	if generation := jsontree.Get[int64](to, "generation"); generation > 0 {
		to["generation"] = generation + 1
	}
}

// withIdentity returns obj as it stands in a store. It shares all but the metadata.
func withIdentity(obj jsontree.Object) jsontree.Object {
	obj = maps.Clone(obj)
	metadata := maps.Clone(metadataOf(obj))
	obj["metadata"], metadata["uid"], metadata["creationTimestamp"] = metadata, fixedUID, fixedTime
	delete(metadata, "resourceVersion")
	delete(metadata, "managedFields")
	return obj
}

// dropIdentity removes the metadata that only a server knows. A Job keeps the uid,
// since its labels must agree with it.
func dropIdentity(obj jsontree.Object) {
	metadata := metadataOf(obj)
	if obj["kind"] != "Job" || metadata["uid"] == "" {
		delete(metadata, "uid")
	}
	delete(metadata, "resourceVersion")
	delete(metadata, "creationTimestamp")
	delete(metadata, "managedFields")
	recorded.DropNullTimes(obj)
}

// dropDangling removes the condition that a controller inside the server adds to a
// FlowSchema, some time after it is stored.
func dropDangling(obj jsontree.Object) {
	if obj["kind"] != "FlowSchema" {
		return
	}
	status := jsontree.Object{}
	kept := slices.DeleteFunc(jsontree.Get[[]any](obj, "status", "conditions"), func(condition any) bool {
		return jsontree.Get[string](condition, "type") == "Dangling"
	})
	if obj["status"] = status; len(kept) > 0 {
		status["conditions"] = kept
	}
}
