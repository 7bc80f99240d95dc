package statefulset

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kuberules/kuberules/internal/names"
)

// settings are the fields of a set that the algorithms read, checked and with
// their defaults filled in. Numbers are int64, so that no sum of two overflows.
type settings struct {
	name            string
	start, replicas int64
	minReadySeconds int64
	parallel        bool

	onDelete bool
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

// readSpec is enough for the algorithms that only count.
func readSpec(s *StatefulSet) (settings, error) {
	if s == nil {
		return settings{}, errors.New("the StatefulSet is nil")
	}
	spec := &s.Spec
	c := settings{
		name:            s.Name,
		replicas:        int64(valueOr(spec.Replicas, DefaultReplicas)),
		start:           int64(valueOr(spec.Ordinals, Ordinals{}).Start),
		minReadySeconds: int64(spec.MinReadySeconds),
		parallel:        spec.PodManagementPolicy == Parallel,
	}
	retention := valueOr(spec.PersistentVolumeClaimRetentionPolicy, RetentionPolicy{})
	c.whenDeleted, c.whenScaled = retention.WhenDeleted, retention.WhenScaled

	err := cmp.Or(
		notNegative("spec.replicas", c.replicas),
		notNegative("spec.ordinals.start", c.start),
		notNegative("spec.minReadySeconds", c.minReadySeconds),
		either("spec.podManagementPolicy", spec.PodManagementPolicy, OrderedReady, Parallel),
		either("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", c.whenDeleted, Retain, Delete),
		either("spec.persistentVolumeClaimRetentionPolicy.whenScaled", c.whenScaled, Retain, Delete),
		c.readStrategy(spec.UpdateStrategy),
	)
	return c, err
}

func (c *settings) readStrategy(strategy UpdateStrategy) (err error) {
	if err := either("spec.updateStrategy.type", strategy.Type, RollingUpdate, OnDelete); err != nil {
		return err
	}
	c.onDelete = strategy.Type == OnDelete
	if c.onDelete && strategy.RollingUpdate != nil {
		return errors.New("spec.updateStrategy.rollingUpdate: must be left out under OnDelete")
	}
	c.noPartition = strategy.Type == RollingUpdate && strategy.RollingUpdate == nil

	rolling := valueOr(strategy.RollingUpdate, RollingUpdateStrategy{})
	c.partition = int64(valueOr(rolling.Partition, 0))
	c.maxUnavailable, err = readBudget(valueOr(rolling.MaxUnavailable, intstr.FromInt32(DefaultMaxUnavailable)))
	return cmp.Or(notNegative("spec.updateStrategy.rollingUpdate.partition", c.partition), err)
}

// readRange is readSpec for the algorithms that hand out ordinals. The server
// stores a range that passes the int32 limit, and the controller overflows on it.
func readRange(s *StatefulSet) (settings, error) {
	c, err := readSpec(s)
	if last := c.end() - 1; err == nil && last > math.MaxInt32 {
		err = fmt.Errorf("spec.ordinals.start: the last ordinal would be %d, and the controller cannot count past %d", last, math.MaxInt32)
	}
	return c, err
}

// readNamed is readRange for the algorithms that deal in pod names.
func readNamed(s *StatefulSet) (settings, error) {
	c, err := readRange(s)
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

// either also lets the empty value pass, which stands for the default.
func either[T ~string](path string, value, a, b T) error {
	if value != "" && value != a && value != b {
		return fmt.Errorf("%s: must be %s or %s, not %q", path, a, b, value)
	}
	return nil
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
