package statefulset

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/value/names"
)

// Range is the Count ordinals from Start up. The zero value is empty.
type Range struct{ Start, Count int32 }

// Contains reports whether ordinal is in r.
func (r Range) Contains(ordinal int32) bool {
	return r.Start <= ordinal && int64(ordinal)-int64(r.Start) < int64(r.Count)
}

// All yields the ordinals in ascending order, and none past the int32 limit.
func (r Range) All() iter.Seq[int32] {
	end := min(int64(r.Start)+int64(r.Count), math.MaxInt32+1)
	return func(yield func(int32) bool) {
		for ordinal := int64(r.Start); ordinal < end; ordinal++ {
			if !yield(int32(ordinal)) {
				return
			}
		}
	}
}

// OrdinalRange returns the ordinals that should have a pod:
// [start, start+replicas).
func (s *StatefulSet) OrdinalRange() (Range, error) {
	c, err := readRange(s, anyCluster())
	if err != nil {
		return Range{}, err
	}
	return Range{Start: int32(c.start), Count: int32(c.replicas)}, nil
}

// UpdateOrder yields the ordinals that a rolling update replaces, in the order
// in which it does: from the highest down to start+partition. The API reference
// calls the partition an ordinal, but the controller counts it from the start.
// Under [OnDelete] there are none. [Recreate] replaces all of them at once.
func (s *StatefulSet) UpdateOrder() (iter.Seq[int32], error) {
	c, err := readRange(s, anyCluster())
	if err != nil {
		return nil, err
	}
	return func(yield func(int32) bool) {
		for ordinal := c.end() - 1; !c.onDelete && ordinal >= c.firstUpdated(); ordinal-- {
			if !yield(int32(ordinal)) {
				return
			}
		}
	}, nil
}

// PodName returns "<set>-<ordinal>". The ordinal may lie outside the set's
// range, as that of a surplus pod does, but may not be negative.
func (s *StatefulSet) PodName(ordinal int32) (string, error) {
	c, err := readOrdinal(s, ordinal)
	if err != nil {
		return "", err
	}
	return c.podName(int64(ordinal)), nil
}

// PodOrdinal is the inverse of [StatefulSet.PodName]. A name that PodName never
// returns, such as "web-01", gives an error.
func (s *StatefulSet) PodOrdinal(podName string) (int32, error) {
	c, err := readNamed(s, anyCluster())
	if err != nil {
		return 0, err
	}
	ordinal, ok := c.podOrdinal(podName)
	if !ok {
		return 0, fmt.Errorf("%q is not the name of a pod of the set %q", podName, c.name)
	}
	return int32(ordinal), nil
}

// DNSName returns "<pod>.<serviceName>.<namespace>.svc.<clusterDomain>". An empty
// namespace means "default", and an empty clusterDomain "cluster.local". It
// gives an error where the pod has no such name: the server accepts a set
// without a serviceName, and one whose pod names are too long for DNS.
func (s *StatefulSet) DNSName(ordinal int32, clusterDomain string) (string, error) {
	pod, err := s.PodName(ordinal)
	if err != nil {
		return "", err
	}
	if s.Spec.ServiceName == "" {
		return "", errors.New("spec.serviceName: is empty, so the pods have no DNS names")
	}
	namespace := cmp.Or(s.Namespace, metav1.NamespaceDefault)
	err = cmp.Or(dnsLabel("pod name", pod), dnsLabel("spec.serviceName", s.Spec.ServiceName), dnsLabel("metadata.namespace", namespace))
	if err != nil {
		return "", err
	}
	name := pod + "." + s.Spec.ServiceName + "." + namespace + ".svc." + cmp.Or(clusterDomain, "cluster.local")
	if !names.IsDNSSubdomain(strings.TrimSuffix(name, ".")) {
		return "", fmt.Errorf("the cluster domain %q is malformed, or makes the name longer than %d characters", clusterDomain, names.MaxSubdomain)
	}
	return name, nil
}

// readOrdinal is readNamed for the algorithms that are about one pod.
func readOrdinal(s *StatefulSet, ordinal int32) (settings, error) {
	c, err := readNamed(s, anyCluster())
	return c, cmp.Or(err, notNegative("ordinal", int64(ordinal)))
}

func (c *settings) podName(ordinal int64) string {
	return c.name + "-" + strconv.FormatInt(ordinal, 10)
}

func (c *settings) podOrdinal(podName string) (int64, bool) {
	ordinal, padded, ours := c.parseOrdinal(podName)
	return ordinal, ours && !padded
}

// parseOrdinal reads a name as the controller does, to which web-01 is pod 1.
func (c *settings) parseOrdinal(podName string) (ordinal int64, padded, ours bool) {
	suffix, ours := strings.CutPrefix(podName, c.name)
	digits, hyphen := strings.CutPrefix(suffix, "-")
	if !ours || !hyphen {
		return 0, false, false
	}
	number, err := strconv.ParseUint(digits, 10, 31)
	return int64(number), len(digits) > 1 && digits[0] == '0', err == nil
}
