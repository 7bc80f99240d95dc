// Package templatehash computes the pod-template-hash of a ReplicaSet and the
// controller-revision-hash of a DaemonSet's pods.
//
// The controllers hash a dump of the Go value, which names every field, set or not. So the
// hash changes with each release that adds a field, and the dump is written here for the
// structs of the release, whichever k8s.io/api is linked.
package templatehash

import (
	"encoding/binary"
	"hash/fnv"
	"reflect"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/release/newer"
)

// Hasher hashes templates for one cluster. It is not safe for concurrent use.
type Hasher struct {
	on      feature.Set
	layouts map[reflect.Type][]member
}

// New returns the hasher of a cluster.
func New(on feature.Set) *Hasher { return &Hasher{on, map[reflect.Type][]member{}} }

// Hash returns the hash of a stored template at spec.template. newerFields are the workload's
// fields above the k8s.io/api floor, and collisions is its status.collisionCount.
func (h *Hasher) Hash(template *corev1.PodTemplateSpec, newerFields newer.Fields, collisions *int32) string {
	sum := fnv.New32a()
	_, _ = sum.Write(h.dump(template, newerFields))
	if collisions != nil {
		_, _ = sum.Write(binary.LittleEndian.AppendUint64(nil, uint64(uint32(*collisions))))
	}
	return rand.SafeEncodeString(strconv.FormatUint(uint64(sum.Sum32()), 10))
}

func (h *Hasher) dump(template *corev1.PodTemplateSpec, newerFields newer.Fields) []byte {
	// A controller gets the template as protobuf, which settles how a quantity is held, and
	// makes empty lists nil. Neither direction fails for a stored template.
	var received corev1.PodTemplateSpec
	wire, _ := template.Marshal()
	_ = received.Unmarshal(wire)

	d := dumper{Hasher: h, newerFields: newerFields}
	d.typed(reflect.ValueOf(received), "spec.template")
	return d.text
}
