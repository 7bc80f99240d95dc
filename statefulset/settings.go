package statefulset

import (
	"errors"
	"fmt"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/setspec"
	"github.com/kuberules/kuberules/internal/value/names"
)

var (
	errNil        = errors.New("the StatefulSet is nil")
	errNoSelector = errors.New("spec.selector: is required")
)

// settings are the fields of a set that the algorithms read, checked and with
// their defaults filled in. Numbers are int64, so that no sum of two overflows.
type settings struct {
	name            string
	start, replicas int64
	minReadySeconds int64
	parallel        bool

	onDelete, recreate bool
	// noPartition marks "type: RollingUpdate" without rollingUpdate, which the
	// server leaves absent and the controller treats differently from partition 0.
	noPartition    bool
	partition      int64
	maxUnavailable budget

	whenDeleted, whenScaled Retention
}

// end is one past the highest ordinal.
func (c *settings) end() int64 { return c.start + c.replicas }

func (c *settings) inRange(ordinal int64) bool { return c.start <= ordinal && ordinal < c.end() }

// firstUpdated is the lowest ordinal that a rolling update reaches, or end.
func (c *settings) firstUpdated() int64 { return c.start + min(c.partition, c.replicas) }

// anyCluster is for the algorithms that take no [Option]. They answer alike for every
// cluster that stores the set.
func anyCluster() setspec.Allowed { return setspec.Allowed{MaxUnavailable: true, Recreate: true} }

// readSpec is enough for the algorithms that only count.
func readSpec(s *StatefulSet, allowed setspec.Allowed) (settings, error) {
	if s == nil {
		return settings{}, errNil
	}
	spec, strategy := &s.Spec, s.Spec.UpdateStrategy
	retention := ptr.Deref(spec.PersistentVolumeClaimRetentionPolicy, RetentionPolicy{})
	given := setspec.Settings{
		Replicas:        ptr.Deref(spec.Replicas, DefaultReplicas),
		MinReadySeconds: spec.MinReadySeconds,
		Start:           ptr.Deref(spec.Ordinals, Ordinals{}).Start,
		Management:      string(spec.PodManagementPolicy),
		WhenDeleted:     string(retention.WhenDeleted),
		WhenScaled:      string(retention.WhenScaled),
		Strategy:        string(strategy.Type),
		Rolling:         (*appsv1.RollingUpdateStatefulSetStrategy)(strategy.RollingUpdate),
	}
	found := report.Collector{ObjectPaths: true}
	if setspec.Check(&found, report.Root("spec"), &given, allowed); len(found.Errors) > 0 {
		return settings{}, found.Errors[0]
	}
	rolling := ptr.Deref(strategy.RollingUpdate, RollingUpdateStrategy{})
	return settings{
		name:            s.Name,
		start:           int64(given.Start),
		replicas:        int64(given.Replicas),
		minReadySeconds: int64(given.MinReadySeconds),
		parallel:        spec.PodManagementPolicy == Parallel,
		onDelete:        strategy.Type == OnDelete,
		recreate:        strategy.Type == Recreate,
		noPartition:     strategy.Type == RollingUpdate && strategy.RollingUpdate == nil,
		partition:       int64(ptr.Deref(rolling.Partition, 0)),
		maxUnavailable:  readBudget(rolling.MaxUnavailable),
		whenDeleted:     retention.WhenDeleted,
		whenScaled:      retention.WhenScaled,
	}, nil
}

// readRange is readSpec for the algorithms that hand out ordinals. The server
// stores a range that passes the int32 limit, and the controller overflows on it.
func readRange(s *StatefulSet, allowed setspec.Allowed) (settings, error) {
	c, err := readSpec(s, allowed)
	if last := c.end() - 1; err == nil && last > math.MaxInt32 {
		err = fmt.Errorf("spec.ordinals.start: the last ordinal would be %d, and the controller cannot count past %d", last, math.MaxInt32)
	}
	return c, err
}

// readNamed is readRange for the algorithms that deal in pod names.
func readNamed(s *StatefulSet, allowed setspec.Allowed) (settings, error) {
	c, err := readRange(s, allowed)
	if err != nil {
		return c, err
	}
	return c, dnsLabel("metadata.name", c.name)
}

func dnsLabel(path, name string) error {
	if !names.IsDNSLabel(name) {
		return fmt.Errorf("%s: %q is not a DNS label: use 1 to 63 of a-z, 0-9 and inner hyphens", path, name)
	}
	return nil
}

func notNegative(path string, n int64) error {
	if n < 0 {
		return fmt.Errorf("%s: must be 0 or more, not %d", path, n)
	}
	return nil
}
