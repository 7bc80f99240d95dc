package main

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberules/kuberules/cluster"
)

func (s *settings) parseClusters() (err error) {
	if s.Cluster, s.NewerCluster, err = parseRelease(s.release); err != nil {
		return fmt.Errorf("-release: %w", err)
	}
	if s.Cluster, err = s.Cluster.WithGates(strings.Join(s.gates, ",")); err != nil {
		return fmt.Errorf("-gates: %w", err)
	}
	if s.ipFamilies != "" {
		var families []corev1.IPFamily
		for name := range strings.SplitSeq(s.ipFamilies, ",") {
			families = append(families, corev1.IPFamily(strings.TrimSpace(name)))
		}
		if s.Cluster, err = s.Cluster.WithIPFamilies(families...); err != nil {
			return fmt.Errorf("-ip-families: %w", err)
		}
	}
	if s.fromRelease == "" {
		return nil
	}
	from, _, err := parseRelease(s.fromRelease)
	if err == nil && from.IPFamilies() == nil {
		from, err = from.WithIPFamilies(s.Cluster.IPFamilies()...)
	}
	if err != nil {
		return fmt.Errorf("-from-release: %w", err)
	}
	s.FromCluster = &from
	return nil
}

// parseRelease takes a release that is newer than those known for the newest of them. An
// older one is an error: the answer would pass what that cluster refuses.
func parseRelease(text string) (c cluster.Config, newer bool, err error) {
	version, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if nearest, exact, err := cluster.Nearest(version); err == nil && !exact && nearest != cluster.Releases()[0] {
		c, _, err = cluster.Nearest(text)
		return c, true, err
	}
	c, err = cluster.Parse(text)
	return c, false, err
}

// newerRelease returns a line for the summary if a flag names a release that is not known yet.
func (s *settings) newerRelease() string {
	if !slices.ContainsFunc([]string{s.release, s.fromRelease}, func(text string) bool { _, newer, _ := parseRelease(text); return newer }) {
		return ""
	}
	return fmt.Sprintf("the newest release that this version of kuberules knows is %v: it answers for that, and a later one may answer otherwise\n", cluster.Config{})
}
